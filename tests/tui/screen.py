"""Reads the screen as a user does."""

import asyncio
import time

import pytest

WIDE, SMALL = (160, 45), (80, 24)


def rows(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def screen_of(pilot):
    return "\n".join(rows(pilot.app))


async def sees(pilot, *phrases, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        screen = screen_of(pilot)
        if all(phrase in screen for phrase in phrases):
            return
        await asyncio.sleep(0.1)
    pytest.fail(f"{phrases} never showed:\n{screen}")
