# Turns lines of "work argument peer round figure..." into Markdown tables, and draws the chart.

BEGIN {
    split("foster bytecode guile chez sbcl ecl luajit lua", peers)
    split("Foster|Foster, native=no|Guile|Chez|SBCL|ECL|LuaJIT|Lua 5.4", titles, "|")
    # The label of each work's row. A work that prints several figures has a label for each.
    words["callback"] = "callback, unprepared, %d thread(s) (ns)"
    words["scaling"] = words["callback"]
    words["attached"] = "callback, peers attached, %d thread(s) (ns)"
    words["doubles"] = "callback double(double, double) (ns)"
    words["pointers"] = "callback that reads two pointers (ns)"
    words["host-call"] = "foster_call or lua_pcall, two arguments (ns)"
    words["ffi:qsort"] = "qsort, for each comparison (ns)"
    words["ffi:int"] = "a call of C's int(int) (ns)"
    words["ffi:doubles"] = "a call of C's double(double, double) (ns)"
    words["ffi:string"] = "a call of C with a short string (ns)"
    words["ffi:pointer"] = "a call of C with a pointer (ns)"
    words["ffi:samples"] = "scaling C's floats, for each (ns)"
    words["ffi:bodies"] = "updating C's structs, for each (ns)"
    words["list-of-10"] = "callback that builds a list of 10 (ns)"
    words["sandboxed"] = "callback into a sandbox, %d thread(s) (ns)"
    words["sandboxed-list"] = "callback into a sandbox that builds a list of 10 (ns)"
    words["sandboxes"] = "making a sandbox or a Lua state, of %d that stay alive (µs)|" \
                         "the memory of each of those %d (KiB)"
    words["new-thread"] = "a new thread's first call and exit (ns)"
    words["foreign-call"] = "Lisp calls a C function (ns)"
    words["pause"] = "collection with %d idle threads (µs)"
    words["idle-memory"] = "an idle thread's memory (KiB)"
    words["start-up"] = "start-up (µs)"
    words["latency"] = "latency under allocation, 50th percentile (ns)|" \
                       "latency under allocation, 99th percentile (ns)|" \
                       "latency under allocation, 99.9th percentile (ns)"
    words["many-threads"] = "%d threads that make 200 allocating calls each, for each call (ns)"
    words["churn"] = "a callback each millisecond, %d MB churned: 99th percentile (µs)|" \
                     "a callback each millisecond, %d MB churned: 99.9th percentile (µs)|" \
                     "a callback each millisecond, %d MB churned: longest (µs)|" \
                     "a whole collection of those %d MB (µs)|" \
                     "peak memory while %d MB are churned (MB)"
    words["spike"] = "memory at the peak of a spike of %d MB (MB)|" \
                     "memory 5 seconds after a spike of %d MB (MB)"
    words["raise"] = "a caught error, %d frames deep (ns)"
    words["profiled"] = "time under the profiler at %d Hz (%% of that without)"
    words["sdl-header"] = "binding SDL2's header (ms)|processor time for that, without the preprocessor's (ms)"
    words["header"] = "binding a header of %d structs, and as many enums, macros and functions (ms)|" \
                      "processor time for those %d, without the preprocessor's (ms)"
    words["save"] = "saving an image of %d MB of heap (ms)"
    words["load"] = "loading an image of %d MB of heap (ms)"
    words["program"] = "%s (ms)|%s (MB)"
    words["json-read"] = "reading %d MB of JSON (ms)"
    words["json-write"] = "writing %d MB of JSON (ms)"
    words["regex-search"] = "three searches through %d MB (ms)"
    words["regex-lines"] = "matching each line of %d MB, with submatches (ms)"
    words["regex-replace"] = "extracting and replacing the words of %d MB (ms)"
    words["adapted-callback"] = words["callback"]
    words["adapted-list-of-10"] = words["list-of-10"]
    words["adapted-new-thread"] = words["new-thread"]
    words["adapted-sleepers"] = "collection with %d idle threads (µs)|sleeps that those collections ended with EINTR"
    headings["calls"] = headings["alone"] = "work"
    headings["boundary"] = "at the boundary with C"
    headings["text"] = "JSON and regular expressions"
    headings["programs"] = "program"
    headings["memory"] = "program's peak memory"
}

# The table that shows a work's nth figure.
function table_for(work, nth) {
    if (work == "program") return nth == 1 ? "programs" : "memory"
    if (work ~ /^(json|regex)-/) return "text"
    if (work ~ /^(callback|attached|doubles|pointers|list-of-10|ffi|host-call|sandboxed.*)$/) return "boundary"
    return work ~ /raise|profiled|header|save|load|spike/ ? "alone" : "calls"
}

function note(work, row, table, figure) {
    if (!(row in table_of)) {
        rows[++row_count] = row
        table_of[row] = table
        charted[row] = table ~ /boundary|calls/ && work !~ /scaling|latency|many-threads|churn|sandbox/
    }
    present[table_of[row], $3] = 1
    figures[row, $3, $4] = figure
    rounds[row, $3] = $4
}

# An adapted work has the Lisp's own figures, and then as many for its adapter.
$1 ~ /^adapted-/ {
    label_count = split(words[$1], labels, "|")
    for (n = 1; n <= label_count; n++) {
        row = ($3 == "ecl" ? "ECL: " : "Guile: ") sprintf(labels[n], $2)
        if (!(row in adapted_rounds)) adapted_rows[++adapted_count] = row
        adapted_rounds[row] = $4
        own_way[row, $4] = $5 == "failed" ? $5 : $(4 + n)
        by_adapter[row, $4] = $(4 + label_count + n)
    }
    next
}

{
    label_count = split(words[$1 == "ffi" ? $1 ":" $2 : $1], labels, "|")
    for (n = 1; n <= label_count; n++)
        note($1, sprintf(labels[n], $2), table_for($1, n), $5 == "failed" ? $5 : $(4 + n))
}

function sort(numbers, count,    i, j, held) {
    for (i = 2; i <= count; i++) {
        held = numbers[i]
        for (j = i; j > 1 && numbers[j - 1] > held; j--) numbers[j] = numbers[j - 1]
        numbers[j] = held
    }
}

function median(sorted, count) { return (sorted[int((count + 1) / 2)] + sorted[int(count / 2) + 1]) / 2 }
function short(number) { return sprintf(number >= 100 ? "%.0f" : number >= 1 ? "%.1f" : number >= 0.1 ? "%.2f" : "%.2g", number) }

# A peer's median, and the median and the range of its ratios to Foster, round by round.
function cell(row, peer,    count, i, own, ratios) {
    count = rounds[row, peer]
    if (!count) return ""
    if (figures[row, peer, count] == "failed") return "failed"
    for (i = 1; i <= count; i++) {
        own[i] = figures[row, peer, i] + 0
        ratios[i] = figures[row, "foster", i] > 0 ? own[i] / figures[row, "foster", i] : 0
    }
    sort(own, count)
    sort(ratios, count)
    if (peer == "foster") return short(foster_median[row] = median(own, count))
    ratio[row, peer] = median(ratios, count)
    return sprintf("%s, ×%s (%s–%s)", short(median(own, count)), short(ratio[row, peer]),
                   short(ratios[1]), short(ratios[count]))
}

# The mean of a peer's ratios to Foster, or of Foster's own figures.
function geometric_mean(table, peer,    r, figure, sum, count) {
    for (r = 1; r <= row_count; r++) {
        figure = peer == "foster" ? foster_median[rows[r]] : ratio[rows[r], peer]
        if (table_of[rows[r]] == table && figure > 0) {
            sum += log(figure)
            count++
        }
    }
    return count ? exp(sum / count) : 0
}

function print_line(table, first, kind, row,    p, line) {
    line = "| " first " |"
    for (p = 1; p in peers; p++) {
        if (!((table, peers[p]) in present)) continue
        if (kind == "title") line = line " " titles[p] " |"
        else if (kind == "rule") line = line " --- |"
        else if (kind == "mean") line = line (p > 1 ? " ×" : " ") short(geometric_mean(table, peers[p])) " |"
        else line = line " " cell(row, peers[p]) " |"
    }
    print line
}

function print_table(table,    r) {
    if (!((table, "foster") in present)) return
    print_line(table, headings[table], "title")
    print_line(table, "---", "rule")
    for (r = 1; r <= row_count; r++) if (table_of[rows[r]] == table) print_line(table, rows[r], "row", rows[r])
    if (table ~ /programs|memory/) print_line(table, "geometric mean", "mean")
    print ""
}

function adapted_cells(row,    count, i, own, adapted, ratios, cells) {
    count = adapted_rounds[row]
    if (own_way[row, count] == "failed") return "failed | |"
    for (i = 1; i <= count; i++) {
        own[i] = own_way[row, i] + 0
        adapted[i] = by_adapter[row, i] + 0
        ratios[i] = adapted[i] > 0 ? own[i] / adapted[i] : 0
    }
    sort(own, count)
    sort(adapted, count)
    sort(ratios, count)
    cells = short(median(own, count)) " | " short(median(adapted, count)) " |"
    if (!ratios[1]) return cells
    return cells sprintf(" ×%s (%s–%s)", short(median(ratios, count)), short(ratios[1]), short(ratios[count]))
}

function print_adapters(    r) {
    if (!adapted_count) return
    print "| another Lisp | its own way in | through its adapter | the adapter is faster by |"
    print "| --- | --- | --- | --- |"
    for (r = 1; r <= adapted_count; r++) print "| " adapted_rows[r] " | " adapted_cells(adapted_rows[r]) " |"
    print ""
}

# A dot for each peer's ratio, on a scale of powers of ten.
function x_of(times) { return 410 + 65 * log(times) / log(10) }

function draw_row(name, row, y,    p, times) {
    sub(/ \([^(]*\)$/, "", name)
    printf "<text x='270' y='%d' text-anchor='end'>%s</text>\n", y + 4, name >chart
    for (p = 2; p in peers; p++) {
        times = row == "" ? geometric_mean("programs", peers[p]) : ratio[row, peers[p]]
        if (times > 0) printf "<circle cx='%.0f' cy='%d' r='5' fill='%s'/>\n", x_of(times), y, colours[p] >chart
    }
}

function draw(    r, y, p, times, bottom) {
    split("- #56b4e9 #0072b2 #009e73 #d55e00 #cc79a7 #e69f00 #000000", colours)
    for (r = 1; r <= row_count; r++) bottom += 24 * charted[rows[r]]
    bottom += 90
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='%d' font-family='sans-serif' font-size='12'>\n", bottom + 30 >chart
    print "<rect width='100%' height='100%' fill='white'/>" >chart
    print "<text x='10' y='20' font-size='14'>Each peer's cost, as a multiple of Foster's</text>" >chart
    for (p = 2; p in peers; p++)
        printf "<circle cx='%d' cy='40' r='5' fill='%s'/><text x='%d' y='44'>%s</text>\n", 114 * p - 208, colours[p], 114 * p - 198, titles[p] >chart
    for (times = 0.01; times < 200000; times *= 10) {
        printf "<path d='M%.0f 55V%d' stroke='%s'/>\n", x_of(times), bottom, times == 1 ? "black" : "#ddd" >chart
        printf "<text x='%.0f' y='%d' text-anchor='middle'>×%g</text>\n", x_of(times), bottom + 16, times >chart
    }
    y = 72
    for (r = 1; r <= row_count; r++) if (charted[rows[r]]) { draw_row(rows[r], rows[r], y); y += 24 }
    draw_row("Scheme programs, geometric mean", "", y)
    print "</svg>" >chart
}

END {
    print "Medians of the rounds. A peer's cell has its figure, and that as a multiple of Foster's, with its range.\n"
    print_table("boundary")
    print_table("calls")
    print_adapters()
    print_table("programs")
    print_table("memory")
    print_table("text")
    print_table("alone")
    draw()
}
