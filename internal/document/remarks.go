package document

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gully/gully/sim"
)

// sentences gives each remark a capital and a full stop.
func sentences(remarks []string) string {
	all := make([]string, len(remarks))
	for i, remark := range remarks {
		first, size := utf8.DecodeRuneInString(remark)
		all[i] = string(unicode.ToUpper(first)) + remark[size:] + "."
	}
	return strings.Join(all, " ")
}

// describe names a key as the panels do.
func describe(recipe *sim.Recipe, key string) (label string, isStage bool) {
	name, within, _ := strings.Cut(key, ".")
	for _, section := range recipe.Sections() {
		for _, p := range section.Params {
			if section.Name == name && p.Key == within {
				return Title(section) + ": " + p.Label, section.Stage
			}
		}
	}
	return key, false
}

var keyPattern = regexp.MustCompile(`[\pL\pN_-]+\.[a-z_]+`)

// reworded puts the panels' labels in place of the keys in a remark of the engine.
func (s *session) reworded(remark string) string {
	return keyPattern.ReplaceAllStringFunc(remark, func(key string) string {
		if label, _ := describe(s.engine.Recipe(), key); label != key {
			return "“" + label + "”"
		}
		return key
	})
}

func (s *session) warning() string {
	if warning := s.engine.Warning(); warning != "" {
		return sentences([]string{s.reworded(warning)})
	}
	return ""
}

// stageNotes is slow, as it needs the engine's report.
func (s *session) stageNotes() string {
	var notes []string
	for _, stage := range s.engine.Report().Stages {
		for _, note := range stage.Notes {
			notes = append(notes, s.reworded(note))
		}
	}
	return sentences(notes)
}
