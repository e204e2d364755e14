// Package words formats the text that several parts of the window show.
package words

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/memory"
)

const (
	// Separator goes between the facts of one line.
	Separator = "  ·  "
	// SizeCaveat is for recipes that are not coarse to fine.
	SizeCaveat = "This recipe is not coarse to fine, so its result depends on the size: " +
		"a build at another size will look different."
)

var plainWord = regexp.MustCompile(`^[a-z]+ `)

// Sentence adds a capital and a full stop. A file's name or a key at the start keeps its case.
func Sentence(text string) string {
	if plainWord.MatchString(text) {
		text = document.Capitalised(text)
	}
	return strings.TrimSuffix(text, ".") + "."
}

// OneLine turns each run of white space into one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Shortened has at most that many letters.
func Shortened(text string, longest int) string {
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return text
}

// PresetTitle fits a button, whatever name a recipe gives itself.
func PresetTitle(name string) string {
	return document.Capitalised(Shortened(cmp.Or(OneLine(name), "Own recipe"), 18))
}

// ShortFolder is the end of the folder that a file is in.
func ShortFolder(file string) string {
	const longest, slash = 40, string(filepath.Separator)
	folder := filepath.Dir(file)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(folder+slash, home+slash) {
		folder = "~" + folder[len(home):]
	}
	if letters := []rune(folder); len(letters) > longest {
		return "…" + string(letters[len(letters)-longest:])
	}
	return folder
}

// Duration is rough, in one unit.
func Duration(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", math.Ceil(d.Seconds()))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// Percent rounds down, so that 100% means finished.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", math.Floor(100*share+1e-9)) }

func OutputSizes() (sizes []string) {
	for _, size := range document.OutputSizes {
		sizes = append(sizes, strconv.Itoa(size))
	}
	return sizes
}

// Budget gives a round number of bytes without a decimal: "1 GiB".
func Budget(bytes int) string {
	return strings.Replace(memory.FormatBytes(int64(bytes)), ".0 ", " ", 1)
}

// AsName is the typed name of an object or a mask as a recipe has it.
func AsName(typed string) string { return strings.ToLower(strings.Join(strings.Fields(typed), "-")) }
