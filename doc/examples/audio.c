/* Fills SDL's audio buffers of 5 ms from Scheme, while the main thread churns 200 MB of live data,
 * and counts the buffers that were late. Then it does the same with a callback in plain C, which
 * shows how many the machine itself makes late. Each plays for SECONDS, on SDL's dummy driver.
 *
 *     cc audio.c $(pkg-config --cflags --libs foster sdl2) -lm && ./a.out audio.scm SECONDS
 *
 * A sound card asks for a buffer as it begins to play the one before, so the callback has 5 ms to
 * fill it. The dummy driver has no such clock: it sleeps for 5 ms after each callback returns,
 * however long that took. So a buffer's delay is counted here from when that sleep should have
 * ended until the buffer is full. Each whole 5 ms of a delay is one late buffer, since a sound card
 * would have needed another by then. */
/* pkg-config: sdl2 */
/* link: -lm */
#include <foster/foster.h>

#include <SDL.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_RATE = 48000, BUFFER_MS = 5, BEAT_MS = 250, DEFAULT_MEGABYTES = 200 };

typedef void fill_function(float *samples, int count);
typedef void step_function(int number);

/* The procedures of audio.scm. */
static fill_function *fill_in_scheme;
static step_function *build_live_data, *churn, *play_note;

static void fill_in_c(float *samples, int count) {
    static int position;
    for (int i = 0; i < count; i++) {
        samples[i] = 0.25F * (float)sin(2 * M_PI * 440 * position / SAMPLE_RATE);
        position = (position + 1) % SAMPLE_RATE;
    }
}

static double clock_ms(void) {
    return 1000 * (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

/* ---- SDL's audio thread ---- */

/* The main thread reads only `filled` until the device is closed. */
typedef struct {
    fill_function *fill;
    atomic_int filled;
    int with_sound, late;
    double due_ms, longest_delay_ms;
} playback;

static bool has_sound(const float *samples, int count) {
    for (int i = 0; i < count; i++) {
        if (fabsf(samples[i]) > 0.001F) {
            return true;
        }
    }
    return false;
}

/* This thread is SDL's, and has prepared nothing. */
static void SDLCALL on_buffer_wanted(void *data, Uint8 *buffer, int bytes) {
    playback *self = data;
    float *samples = (void *)buffer;
    const int count = bytes / (int)sizeof *samples;
    if (self->filled == 0) {
        self->due_ms = clock_ms();
    }

    memset(buffer, 0, (size_t)bytes); /* a call that fails leaves silence */
    self->fill(samples, count);

    const double now_ms = clock_ms();
    const double delay_ms = now_ms - self->due_ms;
    self->due_ms = now_ms + BUFFER_MS;
    self->late += (int)(delay_ms / BUFFER_MS);
    self->longest_delay_ms = fmax(self->longest_delay_ms, delay_ms);
    self->with_sound += has_sound(samples, count);
    self->filled++;
}

/* ---- The main thread ---- */

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "audio: %s\n", message);
    exit(EXIT_FAILURE);
}

static void take_step(step_function *step, int number) {
    step(number);
    if (foster_last_status() != FOSTER_OK) {
        fail("the main thread's Scheme code failed"); /* Foster has printed why */
    }
}

static foster_fn procedure_named(const char *name, const char *c_type) {
    foster_fn function = NULL;
    if (foster_function(name, c_type, &function) != FOSTER_OK) {
        fail(foster_last_message());
    }
    return function;
}

static void start_scheme(const char *program) {
    if (foster_init(NULL) != FOSTER_OK || foster_load(FOSTER_GLOBAL, program, NULL) != FOSTER_OK) {
        fail(foster_last_message());
    }
    fill_in_scheme = (fill_function *)procedure_named("fill-buffer!", "void(float *, int)");
    build_live_data = (step_function *)procedure_named("build-live-data!", "void(int)");
    churn = (step_function *)procedure_named("churn!", "void(int)");
    play_note = (step_function *)procedure_named("play-note!", "void(int)");
}

static void start_sdl(void) {
    SDL_SetHintWithPriority("SDL_AUDIODRIVER", "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* so that Ctrl-C ends the program */
    if (SDL_Init(SDL_INIT_AUDIO) != 0) {
        fail(SDL_GetError());
    }
}

static SDL_AudioDeviceID open_device(playback *state) {
    const SDL_AudioSpec format = {.freq = SAMPLE_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 1,
                                  .samples = SAMPLE_RATE * BUFFER_MS / 1000,
                                  .callback = on_buffer_wanted,
                                  .userdata = state};
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    if (device == 0) {
        fail(SDL_GetError());
    }
    return device;
}

static uint64_t collections_so_far(void) {
    foster_threads_statistics heap = {.size = sizeof heap};
    foster_threads_get_statistics(&heap);
    return heap.collections;
}

/* Churns without a rest, and plays a note on each beat. */
static void churn_during(const playback *state, double seconds) {
    const double start_ms = clock_ms();
    int last_beat = 0;
    for (int turn = 0; clock_ms() < start_ms + 1000 * seconds || state->filled == 0; turn++) {
        take_step(churn, turn);
        const int beat = (int)((clock_ms() - start_ms) / BEAT_MS);
        if (beat != last_beat) {
            take_step(play_note, beat);
            last_beat = beat;
        }
    }
}

static void play(const char *language, fill_function *fill, double seconds) {
    playback state = {.fill = fill};
    const SDL_AudioDeviceID device = open_device(&state);
    const uint64_t collections_before = collections_so_far();
    take_step(play_note, 0);
    SDL_PauseAudioDevice(device, 0);
    churn_during(&state, seconds);
    SDL_CloseAudioDevice(device);
    printf("%-8s %6d %7d %11d %11.1f ms %12d\n", language, state.late, state.filled,
           state.with_sound, state.longest_delay_ms,
           (int)(collections_so_far() - collections_before));
}

/* Returns zero unless the text is a number, above zero and at most a hundred thousand. */
static double positive_number(const char *text) {
    char *end = NULL;
    const double number = strtod(text, &end);
    return *end == '\0' && number > 0 && number <= 100000 ? number : 0;
}

int main(int argc, char **argv) {
    const double seconds = argc > 2 ? positive_number(argv[2]) : 0;
    const int megabytes = argc > 3 ? (int)positive_number(argv[3]) : DEFAULT_MEGABYTES;
    if (argc > 4 || seconds <= 0 || megabytes <= 0) {
        fputs("Usage: audio PROGRAM SECONDS [MEGABYTES]\n", stderr);
        return 2;
    }
    start_scheme(argv[1]);
    start_sdl();
    take_step(build_live_data, megabytes);

    printf("Buffers of %d ms, while the main thread churns %d MB:\n", BUFFER_MS, megabytes);
    puts("callback   late  filled  with sound  longest delay  collections");
    play("Scheme", fill_in_scheme, seconds);
    play("C", fill_in_c, seconds);

    SDL_Quit();
    return foster_shutdown(-1) == FOSTER_OK && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
