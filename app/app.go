// Package app is Gully's editor window.
package app

import (
	"context"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	_ "github.com/gully/gully/app/internal/locale" // quietens Fyne
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/sim"
)

// metadata repeats FyneApp.toml, which a built program does not find.
var metadata = fyne.AppMetadata{
	ID: "io.github.gully.gully", Name: "Gully", Version: assets.Version,
	Migrations: map[string]bool{"fyneDo": true},
}

// Run opens the editor on a heightmap, a recipe or a project, or on noise if file is "". It returns when the window
// has closed or ctx has ended, and all files are written. Call it once, from the main goroutine.
// A panic in Gully meanwhile saves the work for recovery, writes a crash log, and ends the program.
func Run(ctx context.Context, file string, options sim.Options) error {
	return run(ctx, file, document.Options{Engine: options}, func(*editor) {})
}

func run(ctx context.Context, file string, options document.Options, started func(*editor)) error {
	if err := checkDisplay(); err != nil {
		return err
	}
	// Erosion and shading can each keep every core busy. Spare slots let the system, and not
	// Go's 10 ms turns, decide when the window runs.
	if options.Engine.Threads == 0 {
		options.Engine.Threads = min(runtime.GOMAXPROCS(0), 256)
	}
	runtime.GOMAXPROCS(2*runtime.GOMAXPROCS(0) + 2)

	fyneapp.SetMetadata(metadata)
	a := fyneapp.NewWithID(metadata.ID)
	dropStopHook(a)
	a.SetIcon(fyne.NewStaticResource("icon.png", assets.Icon))
	a.Settings().SetTheme(look.Theme())
	folders := settings.UserFolders()
	e, err := newEditor(a, options, folders)
	if err != nil {
		return err
	}
	defer crash.Watch(folders.Crashes)()
	defer crash.OnPanic(e.doc.Rescue)()
	defer crash.Guard()
	if file != "" {
		e.doc.Open(file)
	}
	a.Lifecycle().SetOnStarted(func() {
		e.start(ctx)
		started(e)
	})
	e.window.ShowAndRun()
	e.ended.Store(true)
	e.shutDown() // a signal can end Fyne's loop without asking the window
	e.settings.Write()
	e.tasks.Stop() // waits for that write
	return ctx.Err()
}

// dropStopHook keeps quitting from hanging on a busy machine. Fyne 2.7.1 posts the hook just before it closes its
// queue, may lose it there, and then waits for it. The hook only saves Fyne's preferences, and Gully has none.
func dropStopHook(a fyne.App) {
	if lifecycle, ok := a.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
}
