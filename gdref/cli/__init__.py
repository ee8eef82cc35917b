"""The `gdref` command. It needs a full Python, and the core never imports it.

Each part imports only from those below it:

    main, arguments, *_command   arguments in, exit status out
    progress                     one line of progress on a terminal
    plot/                        the SVG, the contours and the panels
    fit/                         the methods, their outcome, and the report as text and as JSON
    model/                       the saved line, and applying it to rows
    table/                       opening and reading a file, with its options and advice
    vendor/                      joining the core into one file
"""
