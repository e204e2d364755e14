// Package locale keeps Fyne from logging three lines about C.UTF-8, the locale of most containers, at each start.
//
// Fyne does that while it is initialised. Go initialises this package sooner, because it imports
// only packages that Fyne's language package needs too, and sorts before golang.org/x/text.
package locale

import (
	"cmp"
	"os"
	"strings"
)

func init() {
	name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if strings.HasPrefix(name, "C.") && os.Getenv("LANGUAGE") == "" {
		_ = os.Setenv("LANGUAGE", "en") // it can only fail on a bad name
	}
}
