package sim

import "strings"

// Note is a remark that names some of a recipe's values. The zero value says nothing.
type Note struct {
	text []string // before, between and after the keys
	keys []NoteKey
}

// NoteKey is a value that a [Note] names.
type NoteKey struct {
	Stage, Key string
	Short      bool // whether the note has named the stage already
}

// newNote takes text that has a %s for each key.
func newNote(text string, keys ...NoteKey) Note { return Note{strings.Split(text, "%s"), keys} }

// String names the values by their keys.
func (n Note) String() string {
	return n.Reword(func(k NoteKey) string {
		if k.Short {
			return k.Key
		}
		return k.Stage + "." + k.Key
	})
}

// Reword names the values in other words, such as the labels of their sliders.
func (n Note) Reword(name func(NoteKey) string) string {
	var all strings.Builder
	for i, text := range n.text {
		all.WriteString(text)
		if i < len(n.keys) {
			all.WriteString(name(n.keys[i]))
		}
	}
	return all.String()
}
