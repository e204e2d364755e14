package app

import (
	"fmt"
	"runtime"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/assets"
)

// showAbout has what a report of a fault needs.
func (e *editor) showAbout() {
	facts := fmt.Sprintf("Gully %s for %s/%s\n%s\n\nSettings and presets: %s\nUnsaved work: %s\nCrash logs: %s",
		metadata.Version, runtime.GOOS, runtime.GOARCH, e.shown.Backend, e.folders.Settings, e.folders.Recovery, e.folders.Crashes)
	box := e.newPrompt("About Gully", paragraph(facts+"\n\nGully is free to use for any work, under the MIT licence. Its manual and source are at "+assets.Home+"."))
	e.showPrompt(box, box.Hide, look.NewButton("Copy", func() { e.app.Clipboard().SetContent(facts) }), look.NewMainButton("Close", box.Hide))
}
