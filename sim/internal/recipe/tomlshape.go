package recipe

import (
	"bytes"
	"fmt"
)

// The TOML library's time and memory grow with the square of the nesting, and with the number of keys times the length
// of their paths. These limits are beyond what any recipe has.
//
// pelletier/go-toml is no way out. Its time grows with the square of the keys, and it refuses recipes that Gully reads,
// such as one with both terrain.size and a [terrain].
const maxNesting, maxKeyBytes, maxKeys = 8, 128, 1 << 17

// checkShape refuses TOML that is no recipe, and would take far longer to parse than its size suggests.
func checkShape(text []byte) error {
	var depth, keys, start int // start is that of the present key or value
	for at := 0; at < len(text); at++ {
		var fault string
		switch c := text[at]; c {
		default:
			continue
		case '"', '\'', '#':
			at += quotedLength(text[at:]) - 1
			continue
		case ',', '\n':
		case '.': // each part of a key is a table
			keys++
			continue
		case '[', '{':
			if length := numbersLength(text[at:]); length > 0 && depth > 0 {
				at += length - 1
				continue
			}
			if depth++; depth > maxNesting {
				fault = fmt.Sprintf("nests more than %d deep", maxNesting)
			}
			keys++
		case '=', ']':
			if len(bytes.TrimSpace(text[start:at])) > maxKeyBytes {
				fault = fmt.Sprintf("has a key of more than %d bytes", maxKeyBytes)
			}
			keys++
			if c == ']' {
				depth = max(depth-1, 0)
			}
		case '}':
			depth = max(depth-1, 0)
		}
		start = at + 1
		if keys > maxKeys {
			fault = "has more keys before it than any recipe"
		}
		if fault != "" {
			return fmt.Errorf("line %d %s; check that the file is a recipe",
				1+bytes.Count(text[:at], []byte("\n")), fault)
		}
	}
	return nil
}

// numbersLength is that of the point, such as [1.5, 2], that text begins with, or 0. A point has no keys.
func numbersLength(text []byte) int {
	const longest = 200
	text = text[:min(len(text), longest)]
	rest := bytes.TrimLeft(text[1:], "0123456789.,+-_eE \t\r\n")
	if text[0] != '[' || !bytes.HasPrefix(rest, []byte("]")) || !bytes.Contains(text[:len(text)-len(rest)], []byte(",")) {
		return 0
	}
	return len(text) - len(rest) + 1
}

// quotedLength is that of the string or comment that text begins with.
// One that is not closed is left for the library to refuse.
func quotedLength(text []byte) int {
	mark, closing := text[0], text[:1]
	if mark != '#' && bytes.HasPrefix(text, []byte{mark, mark, mark}) {
		closing = text[:3]
	}
	for at := len(closing); at < len(text); at++ {
		switch {
		case text[at] == '\n' && len(closing) == 1:
			return at
		case text[at] == '\\' && mark == '"':
			at++
		case mark != '#' && bytes.HasPrefix(text[at:], closing):
			// A long string may end in quotes of its own.
			for len(closing) == 3 && bytes.HasPrefix(text[at+1:], closing) {
				at++
			}
			return at + len(closing)
		}
	}
	return len(text)
}
