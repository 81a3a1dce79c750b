"""Type on a US, French or German keyboard, with the events that each sends under Windows."""

import string

ALT, CONTROL, SHIFT = 1, 2, 8
LEVELS = [0, SHIFT, CONTROL | ALT]  # The last is AltGr.
PRINTABLE = "".join(map(chr, range(32, 127)))

# Each key's place, its keyCode, and what it types alone, with Shift and with AltGr.
# Of the letters, only those that are away from their US places are listed.
LAYOUTS = {
    "US": r"""
        Backquote 192 `~  Digit1 49 1!  Digit2 50 2@  Digit3 51 3#  Digit4 52 4$  Digit5 53 5%
        Digit6 54 6^  Digit7 55 7&  Digit8 56 8*  Digit9 57 9(  Digit0 48 0)  Minus 189 -_
        Equal 187 =+  BracketLeft 219 [{  BracketRight 221 ]}  Backslash 220 \|  Semicolon 186 ;:
        Quote 222 '"  Comma 188 ,<  Period 190 .>  Slash 191 /?""",
    "French": r"""
        Digit1 49 &1  Digit2 50 é2~  Digit3 51 "3#  Digit4 52 '4{  Digit5 53 (5[  Digit6 54 -6|
        Digit7 55 è7`  Digit8 56 _8\  Digit9 57 ç9^  Digit0 48 à0@  Minus 219 )°]  Equal 187 =+}
        BracketRight 186 $£  Quote 192 ù%  Backslash 220 *µ  IntlBackslash 226 <>  KeyM 188 ,?
        Comma 190 ;.  Period 191 :/  Slash 223 !§
        KeyQ 65 aA  KeyW 90 zZ  KeyA 81 qQ  KeyZ 87 wW  Semicolon 77 mM""",
    "German": r"""
        Backquote 220 ^°  Digit1 49 1!  Digit2 50 2"  Digit3 51 3§  Digit4 52 4$  Digit5 53 5%
        Digit6 54 6&  Digit7 55 7/{  Digit8 56 8([  Digit9 57 9)]  Digit0 48 0=}  Minus 219 ß?\
        Equal 221 ´`  BracketLeft 186 üÜ  BracketRight 187 +*~  Backslash 191 #'
        IntlBackslash 226 <>|  Comma 188 ,;  Period 190 .:  Slash 189 -_
        KeyQ 81 qQ@  KeyY 90 zZ  KeyZ 89 yY""",
}
# A dead key waits for the next. Followed by a space, it gives its own character.
DEAD = {"US": "", "French": "~`", "German": "^´`"}


def keys(layout):
    """For each character, the fields of its key's events."""
    words = LAYOUTS[layout].split()
    letters = [(f"Key{big}", ord(big), big.lower() + big) for big in string.ascii_uppercase]
    rows = [("Space", 32, " "), *letters, *zip(words[::3], words[1::3], words[2::3], strict=True)]
    return {
        character: {"code": place, "windowsVirtualKeyCode": int(number), "modifiers": modifiers}
        for place, number, characters in rows
        for character, modifiers in zip(characters, LEVELS, strict=False)
    }


class Keyboard:
    def __init__(self, page, layout="US"):
        self.send = page.context.new_cdp_session(page).send
        self.keys, self.dead = keys(layout), DEAD[layout]

    def strike(self, character, key):
        """Press and release the character's key. It types nothing if the page takes the press."""
        event = self.keys[character] | {"key": key}
        self.send("Input.dispatchKeyEvent", event | {"type": "rawKeyDown"})
        if key != "Dead":
            # Without its modifiers, since only under Windows would Ctrl with Alt type a character.
            self.send("Input.dispatchKeyEvent", {"type": "char", "key": key, "text": character})
        self.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})

    def begin(self, accent):
        """Press a dead key. Its accent shows in the box until `finish` gives the character."""
        self.strike(accent, key="Dead")
        self.send(
            "Input.imeSetComposition", {"text": accent, "selectionStart": 1, "selectionEnd": 1}
        )

    def finish(self, character):
        self.send("Input.insertText", {"text": character})

    def type(self, text):
        for character in text:
            if character in self.dead:
                self.begin(character)
                self.finish(character)
            else:
                self.strike(character, key=character)
