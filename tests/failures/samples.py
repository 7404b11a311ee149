"""One small log of each form, with the type, message and innermost function of its cause."""

from typing import NamedTuple


class Sample(NamedTuple):
    text: str
    type: str
    message: str
    function: str | None = None


def traceback(error, *frames):
    """A CPython traceback. Each frame is (file, function, code)."""
    frames = frames or [("/srv/kiln/fire.py", "heat", "ramp(oven)")]
    lines = [
        f'  File "{file}", line 7, in {function}\n    {code}\n' for file, function, code in frames
    ]
    return f"Traceback (most recent call last):\n{''.join(lines)}{error}\n"


SITE = "/home/potter/miniconda3/envs/glazes-and-firing/lib/python3.11/site-packages"

PYTHON = {
    "plain": Sample(
        traceback(
            "ValueError: the cone number of this glaze is not one that the kiln controller is able to reach",
            ("/home/potter/kiln/run.py", "<module>", "Kiln(cone)"),
            (f"{SITE}/kilnlib/control/schedule.py", "__init__", "check(cone)"),
        ),
        "ValueError", "the cone number of this glaze is not one that the kiln controller is able to reach", "__init__",
    ),
    "generic": Sample(
        traceback(
            "TypeError: 'NoneType' object is not subscriptable",
            ("run.py", "<module>", "mix(recipe)"),
            (f"{SITE}/kilnlib/glaze/recipes.py", "silica_share", 'return parts["silica"] / total'),
        ),
        "TypeError", "'NoneType' object is not subscriptable", "silica_share",
    ),
    "bare assert": Sample(
        traceback("AssertionError", (f"{SITE}/kilnlib/loading/shelves.py", "stack", "assert height < ceiling")),
        "AssertionError", "", "stack",
    ),
    "own class": Sample(
        traceback("kilnlib.Overheated: the probe reads 1400 degrees", (f"{SITE}/kilnlib/control/probes.py", "poll", "check(probe)")),
        "kilnlib.Overheated", "the probe reads 1400 degrees", "poll",
    ),
}  # fmt: skip

OTHERS = {
    "python 3.13": Sample('''\
Traceback (most recent call last):
  File "/srv/kiln/run.py", line 12, in fire
    heat(
    ~~~~^
    ...<3 lines>...
    )
    ^
kiln.Cold
''', "kiln.Cold", "", "fire"),
    "syntax error": Sample('''\
  File "glaze.py", line 7
    return mix
    ^
IndentationError: unexpected indent
''', "IndentationError", "unexpected indent"),
    "exception group": Sample('''\
  + Exception Group Traceback (most recent call last):
  |   File "/srv/kiln/run.py", line 4, in <module>
  |     fire_all()
  | ExceptionGroup: two ovens (1 sub-exception)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/srv/kiln/run.py", line 2, in fire
    |     open_valve()
    | OSError: the gas valve is stuck
    +------------------------------------
''', "OSError", "the gas valve is stuck", "fire"),
    "old notebook": Sample('''\
KeyError                                  Traceback (most recent call last)
<ipython-input-3-0a1b2c3d4e5f> in <module>()
----> 1 price("vase")

~/shop/prices.py in price(item)
      3 def price(item):
----> 4     return PRICES[item]

KeyError: 'vase'
''', "KeyError", "'vase'", "price"),
    "new notebook": Sample('''\
KeyError                                  Traceback (most recent call last)
Cell In[3], line 1
----> 1 shop.price("vase")

File ~/shop/prices.py:4, in Shop.price(self, item)
----> 4     return PRICES[item]

KeyError: 'vase'
''', "KeyError", "'vase'", "price"),
    "rich": Sample('''\
╭───────── Traceback (most recent call last) ──────────╮
│ /srv/studio/very/long/folder/names/of/kiln/schedule. │
│ py:4 in ramp                                         │
│                                                      │
│   3 def ramp(steps):                                 │
│ ❱ 4 │   check(steps)                                 │
╰──────────────────────────────────────────────────────╯
ValueError: a schedule needs at least two steps before
the final cooling
''', "ValueError", "a schedule needs at least two steps before the final cooling", "ramp"),
    "loguru": Sample('''\
Traceback (most recent call last):

> File "/srv/kiln/run.py", line 7, in rate
    return degrees / minutes
           │         └ 0
           └ {'last': 'ValueError: none'}

ZeroDivisionError: division by zero
''', "ZeroDivisionError", "division by zero", "rate"),
    "pytest": Sample('''\
_________________________ test_shrinkage _________________________

    def test_shrinkage():
>       assert shrink(10) == 9
E       assert 8 == 9

test_clay.py:5: AssertionError
''', "AssertionError", "assert 8 == 9", "test_shrinkage"),
    "old Django": Sample('''\
Traceback:

File "/srv/shop/views.py" in detail
  9.     return render(request, "vase.html")

Exception Type: TemplateDoesNotExist at /vase/
Exception Value: vase.html
''', "TemplateDoesNotExist", "vase.html", "detail"),
    "faulthandler": Sample('''\
Fatal Python error: Segmentation fault

Thread 0x01 (most recent call first):
  File "/srv/kiln/log.py", line 3 in flush

Current thread 0x02 (most recent call first):
  File "/srv/kiln/probe.py", line 3 in peek
  File "/srv/kiln/run.py", line 9 in <module>
''', "SIGSEGV", "Segmentation fault", "peek"),
    "gdb": Sample('''\
Thread 1 "kiln" received signal SIGFPE, Arithmetic exception.
#0  0x0000555555555138 in Oven::rate (this=0x1, minutes=0) at oven.cpp:3
#1  0x0000555555555170 in main () at main.cpp:5
''', "SIGFPE", "Floating point exception", "Oven::rate"),
    "terminate": Sample('''\
terminate called after throwing an instance of 'std::runtime_error'
  what():  no probe is attached
Aborted (core dumped)
''', "std::runtime_error", "no probe is attached"),
    "Java": Sample('''\
Exception in thread "main" java.lang.RuntimeException: bad row
	at org.kiln.Main.main(Main.java:3)
	Suppressed: java.lang.IllegalStateException: close failed
		at org.kiln.Rows.close(Rows.java:1)
Caused by: java.lang.NumberFormatException: For input string: "x1"
	at org.kiln.Rows.parse(Rows.java:2)
	... 1 more
''', "java.lang.NumberFormatException", 'For input string: "x1"', "org.kiln.Rows.parse"),
    "Node.js": Sample('''\
Error: could not load settings
    at load (/srv/kiln/app.js:1:87) {
  [cause]: SyntaxError: Unexpected end of JSON input
      at parseSettings (/srv/kiln/settings.js:5:18)
      at load (/srv/kiln/app.js:1:43)
}
''', "SyntaxError", "Unexpected end of JSON input", "parseSettings"),
    "C#": Sample('''\
Unhandled exception. System.InvalidOperationException: Could not start
 ---> System.Net.Sockets.SocketException (111): Connection refused
   at Kiln.Store.<OpenAsync>d__3.MoveNext() in /src/Store.cs:line 9
   --- End of inner exception stack trace ---
   at Kiln.Program.Main(String[] args) in /src/Program.cs:line 4
''', "System.Net.Sockets.SocketException", "Connection refused", "Kiln.Store.OpenAsync"),
    "Go": Sample('''\
panic: assignment to entry in nil map [recovered]
	panic: assignment to entry in nil map

goroutine 6 [running]:
testing.tRunner.func1.2({0x5, 0x6})
	/usr/local/go/src/testing/testing.go:1545 +0x238
panic({0x5?, 0x6?})
	/usr/local/go/src/runtime/panic.go:914 +0x21f
kiln/store.Put(...)
	/src/kiln/store/put.go:8
''', "panic", "assignment to entry in nil map", "kiln/store.Put"),
    "Rust": Sample('''\
thread 'main' panicked at src/oven.rs:9:5:
the door is open
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/90b35a62/library/core/src/panicking.rs:74:14
   1: kiln::oven::light
             at ./src/oven.rs:9:5
''', "panic", "the door is open", "kiln::oven::light"),
    "old Rust": Sample("thread 'main' panicked at 'the door is open', src/oven.rs:9:5\n", "panic", "the door is open"),
    "Ruby": Sample('''\
app.rb:7:in `rescue in boot': could not boot (BootError)
	from app.rb:4:in `boot'
app.rb:2:in `settings': key not found: :cone (KeyError)
	from app.rb:5:in `boot'
''', "KeyError", "key not found: :cone", "settings"),
    "compiler": Sample("src/oven.c:1:10: fatal error: probe.h: No such file or directory\nerror: command 'gcc' failed with exit status 1\n", "CompileError", "probe.h: No such file or directory"),
    "rustc": Sample("error[E0308]: mismatched types\n --> src/oven.rs:1:22\nerror: could not compile `kiln`\n", "CompileError", "mismatched types"),
    "linker": Sample("oven.cpp:(.text+0x5): undefined reference to `light()'\ncollect2: error: ld returned 1 exit status\n", "LinkError", "undefined reference to `light()'"),
    "CMake": Sample("CMake Error at CMakeLists.txt:3 (find_package):\n  Could not find a package\n  named Probe.\n\n-- Configuring incomplete\n", "CMakeError", "Could not find a package named Probe.", "find_package"),
    "pip": Sample("ERROR: Could not find a version that satisfies the requirement kilnlib==9 (from versions: 1)\nERROR: No matching distribution found for kilnlib==9\n", "ResolutionError", "Could not find a version that satisfies the requirement kilnlib==9"),
}  # fmt: skip

SAMPLES = PYTHON | OTHERS
