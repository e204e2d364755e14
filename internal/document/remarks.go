package document

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// sentences gives each remark a capital and a full stop.
func sentences(remarks []string) string {
	all := make([]string, len(remarks))
	for i, remark := range remarks {
		all[i] = Capitalised(heightmap.WithoutFlags(remark)) + "."
	}
	return strings.Join(all, " ")
}

// Capitalised gives text a capital first letter.
func Capitalised(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}

// describe names a key as the panels do.
func describe(recipe *sim.Recipe, key string) (label string, isStage bool) {
	if section, p, found := recipes.LookUp(recipe, key); found {
		return Title(section) + ": " + p.Label, section.Stage
	}
	return key, false
}

// keyPattern finds a full key, or a bare one that cannot be a word.
var keyPattern = regexp.MustCompile(`[\pL\pN_-]+\.[a-z_]+|[a-z]+_[a-z_]+`)

// reworded puts the panels' labels in place of the keys in a remark of the engine. Bare keys are those of stage.
func reworded(remark string, recipe *sim.Recipe, stage string) string {
	return keyPattern.ReplaceAllStringFunc(remark, func(key string) string {
		if label, isStage := describe(recipe, key); isStage {
			return "“" + label + "”"
		}
		if label, isStage := describe(recipe, stage+"."+key); isStage {
			_, label, _ = strings.Cut(label, ": ")
			return "“" + label + "”"
		}
		return key
	})
}

func (s *session) warning() string {
	if warning := s.engine.WhySlow(); warning != "" {
		return sentences([]string{reworded(warning, s.recipe, "")})
	}
	return ""
}

// stageNotes is slow, as it needs the engine's report.
func stageNotes(engine *sim.Engine) string { return notesOf(engine.Report(), engine.Recipe()) }

func notesOf(report sim.Report, recipe *sim.Recipe) string {
	var notes []string
	if report.Fallback != "" {
		notes = append(notes, report.Fallback)
	}
	for _, stage := range report.Stages {
		for _, note := range stage.Notes {
			notes = append(notes, reworded(note, recipe, stage.Name))
		}
	}
	if recipe.Get(recipes.SourceKey) != "" {
		notes = append(notes, DescribeChange(report))
	}
	return sentences(notes)
}

// DescribeChange says how far a run has taken the ground from where it began.
func DescribeChange(report sim.Report) string {
	return fmt.Sprintf("the largest cut is %s, and the largest fill %s", project.Metres(report.LargestCut), project.Metres(report.LargestFill))
}
