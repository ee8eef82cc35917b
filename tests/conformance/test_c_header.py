"""The C header on an Arduino Uno's chip, whose `double` has 32 bits and whose RAM has 2 KB."""

import re

import pytest

from ..pages import text
from ..support import ADAPTERS, ROOT, gdref_command, run, tool

CHIP, RAM = "atmega328p", 2048
# It sends `printf` to the serial port. Sleeping with interrupts off ends the simulation.
SERIAL = """
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdio.h>

static int put(char c, FILE *stream) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
    return 0;
}
static FILE serial = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);
__attribute__((constructor)) static void start(void) { UCSR0B = _BV(TXEN0); stdout = &serial; }
__attribute__((destructor)) static void stop(void) { sleep_mode(); }
"""
# The docs' rows for AVR: the limits, the cases, and the bytes of RAM.
DOCUMENTED = re.findall(
    r"^\| `(--max-rows \d+ --max-features \d+)` \| (\d+) \| ([\d,]+) \|",
    text(ROOT / "docs" / "vendoring.md"),
    re.M,
)


def build(folder, *flags, chip=CHIP, more=()):
    header = gdref_command("vectors", "--format", "c", *flags).stdout
    (folder / "gdref_vectors.h").write_text(header)
    options = f"-mmcu={chip}", "-Os", "-std=c99", "-I.", "-o", "runner.elf"
    return run(tool("avr-gcc"), *options, ADAPTERS / "run_vectors.c", *more, cwd=folder)


@pytest.mark.parametrize(
    "flags, advice",
    [([], '--precision float32"'), (["--exact"], "--precision float32 and without --exact")],
)
def test_a_header_of_doubles_does_not_compile(tmp_path, flags, advice):
    built = build(tmp_path, "--max-rows", 8, "--max-features", 1, *flags)
    assert built.returncode != 0 and advice in built.stderr


@pytest.mark.parametrize("rows, features, passed", [(8, 1, 6), (4, 3, 5)])
def test_right_code_passes_in_floats(tmp_path, rows, features, passed):
    (tmp_path / "serial.c").write_text(SERIAL)
    limits = "--max-rows", rows, "--max-features", features
    built = build(tmp_path, "--precision", "float32", *limits, more=["serial.c"])
    assert built.returncode == 0, built.stderr
    result = run(tool("simavr"), "-m", CHIP, "-f", 16_000_000, tmp_path / "runner.elf")
    assert f"{passed} passed, 0 failed" in result.stdout + result.stderr


def test_the_documented_sizes_are_current(tmp_path):
    sizes = []
    for limits, cases, documented in DOCUMENTED:
        # A larger chip, as the linker refuses what does not fit.
        built = build(tmp_path, "--precision", "float32", *limits.split(), chip="atmega1284p")
        assert built.returncode == 0, built.stderr
        _, data, zeros = run(tool("avr-size"), tmp_path / "runner.elf").stdout.split()[6:9]
        sizes.append(int(data) + int(zeros))
        assert sizes[-1] == pytest.approx(int(documented.replace(",", "")), rel=0.02)
        assert f"CASE_COUNT {cases}\n" in (tmp_path / "gdref_vectors.h").read_text()
    assert [size < RAM for size in sizes] == [True, True, False, False]
