;;; SDL2, bound from its header. It needs no display.
;; pkg-config: sdl2
(import (scheme base) (foster ffi) (support tap))

(define-c (header "SDL.h") (pkg-config "sdl2"))

(SDL_SetHint SDL_HINT_NO_SIGNAL_HANDLERS "1")
(test "SDL starts" 0 (SDL_Init SDL_INIT_EVENTS))

(test "a surface is drawn on" '(#x102030ff 0 32)
      (let* ((surface (SDL_CreateRGBSurfaceWithFormat 0 8 8 32 SDL_PIXELFORMAT_RGBA8888))
             (pixels (c-cast "Uint32 *" (c-ref surface 'pixels))))
        (SDL_FillRect surface (c-new "SDL_Rect" '(2 1 3 3))
                      (SDL_MapRGB (c-ref surface 'format) #x10 #x20 #x30))
        (let ((seen (list (c-ref pixels 10) (c-ref pixels 9) (c-ref surface 'format 'BitsPerPixel))))
          (SDL_FreeSurface surface)
          seen)))

(define (push-code data)
  (SDL_PushEvent (c-new "SDL_Event" (list 'user (list 'type SDL_USEREVENT 'code (c-cast "int" data))))))

(test "a timer's thread sends an event" (list 1 SDL_USEREVENT 42)
      (let ((event (c-new "SDL_Event")))
        (SDL_AddTimer 1 (c-callback "SDL_TimerCallback" (lambda (interval data) (push-code data) 0))
                      (c-cast "void *" 42))
        (let ((got (SDL_WaitEvent event)))
          (list got (c-ref event 'type) (c-ref event 'user 'code)))))
(test-error "an inline function says what it is" "SDL_rect.h:" (SDL_RectEmpty #f))
(SDL_Quit)
(test-end)
