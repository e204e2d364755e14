package app

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gully/gully/internal/document"
)

var plainWord = regexp.MustCompile(`^[a-z]+ `)

// sentence leaves a file's name or a key at the start as it is.
func sentence(text string) string {
	if plainWord.MatchString(text) {
		text = document.Capitalised(text)
	}
	return strings.TrimSuffix(text, ".") + "."
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func shortened(text string, longest int) string {
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return text
}

func shortFolder(folder string) string {
	const longest, slash = 40, string(filepath.Separator)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(folder+slash, home+slash) {
		folder = "~" + folder[len(home):]
	}
	if letters := []rune(folder); len(letters) > longest {
		return "…" + string(letters[len(letters)-longest:])
	}
	return folder
}

func inBytes(bytes int) string {
	if bytes < 1<<30 {
		return fmt.Sprint(bytes>>20, " MiB")
	}
	return fmt.Sprintf("%.3g GiB", float64(bytes)/(1<<30))
}

func roughly(left time.Duration) string {
	switch {
	case left < 100*time.Second:
		return fmt.Sprintf("%.0f s", math.Ceil(left.Seconds()))
	case left < 100*time.Minute:
		return fmt.Sprintf("%.0f min", left.Minutes())
	}
	return fmt.Sprintf("%.1f h", left.Hours())
}

func percent(progress float64) string { return fmt.Sprintf("%.0f%%", math.Floor(100*progress+1e-9)) }

func withoutSpaces(name string) string { return strings.Join(strings.Fields(name), "_") }
