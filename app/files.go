package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	native "github.com/sqweek/dialog"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
)

// files asks for paths, in the system's own dialogs.
type files struct {
	editor  *editor
	dialogs chan func()
	asking  bool
	folder  string // of the last file
}

func newFiles(e *editor) *files {
	f := &files{editor: e, dialogs: make(chan func(), 1)}
	go func() {
		defer crash.Guard()
		runtime.LockOSThread() // the system's toolkit wants one thread, and on Fyne's it would freeze the window
		for show := range f.dialogs {
			show()
		}
	}()
	return f
}

// ask shows one dialog at a time, and passes a chosen path on, on Fyne's thread.
func (f *files) ask(show func() (string, error), then func(path string)) {
	if f.asking {
		f.editor.status.say("A file dialog is open already.")
		return
	}
	f.asking = true
	f.dialogs <- func() {
		path, err := withoutPanic(show)
		f.editor.onMain(func() {
			f.asking = false
			switch {
			case errors.Is(err, native.ErrCancelled):
			case err != nil:
				f.editor.showError(err)
			default:
				then(path)
			}
		})
	}
}

func withoutPanic(show func() (string, error)) (path string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the system's file dialog cannot open (%v)", cause)
		}
	}()
	return show()
}

// inBothCases lists extensions for a dialog's filter.
func inBothCases(extensions ...string) (both []string) {
	for _, extension := range extensions {
		both = append(both, extension, strings.ToUpper(extension))
	}
	return both
}

func (f *files) open() {
	known := inBothCases(slices.Concat(heightmap.Extensions, []string{"toml", project.Extension[1:]})...)
	dialog := native.File().Title("Open").SetStartDir(f.folder).Filter("Projects, heightmaps and recipes", known...).Filter("All files", "*")
	f.ask(dialog.Load, f.editor.projects.open)
}

func (f *files) replaceSource() {
	dialog := native.File().Title("Replace Source").SetStartDir(f.folder).Filter("Heightmaps", inBothCases(heightmap.Extensions...)...).Filter("All files", "*")
	f.ask(dialog.Load, func(path string) {
		f.folder = filepath.Dir(path)
		f.editor.doc.Reload(path)
	})
}

func (f *files) reloadSource() { f.editor.doc.Reload("") }

func (f *files) chooseMask(name string) {
	dialog := native.File().Title("Mask Image").SetStartDir(f.folder).Filter("Images", inBothCases(heightmap.Extensions...)...).Filter("All files", "*")
	f.ask(dialog.Load, func(path string) {
		f.folder = filepath.Dir(path)
		f.editor.doc.ChooseMask(name, path)
	})
}

// completed gives a name that was typed the extension once. A dialog may select only the stem of its suggestion, so that
// a whole name typed over it has the extension twice.
func completed(path, extension string) string {
	if typed := strings.TrimSuffix(path, extension); strings.EqualFold(filepath.Ext(typed), extension) {
		return typed
	}
	if filepath.Ext(path) == "" || extension == project.Extension && !project.Is(path) {
		return path + extension
	}
	return path
}

// save asks where to write, under a name with the extension of the suggestion.
func (f *files) save(dialog *native.FileBuilder, suggestion string, then func(path string)) {
	show, taken := dialog.SetStartDir(f.folder).SetStartFile(suggestion).Save, false
	f.ask(func() (string, error) {
		path, err := show()
		if meant := completed(path, filepath.Ext(suggestion)); err == nil && meant != path {
			_, missing := os.Stat(meant)
			path, taken = meant, missing == nil // the dialog has asked about another name
		}
		return path, err
	}, func(path string) {
		f.folder = filepath.Dir(path)
		if taken {
			f.editor.confirm("Replace", filepath.Base(path)+" exists already. Replace it?", func() { then(path) })
		} else {
			then(path)
		}
	})
}

// stem is the project's or the source's name without its extension.
func (f *files) stem() string {
	if file := fileOf(f.editor.shown); file != "" {
		return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	return "terrain"
}

func (f *files) saveRecipe() {
	f.save(native.File().Title("Save Recipe").Filter("Recipes", "toml"), f.stem()+".toml", func(path string) {
		if !recipes.Is(path) {
			f.editor.showError(fmt.Errorf("%s: recipes are saved as TOML; end the name in .toml", path))
			return
		}
		f.editor.doc.SaveRecipe(path)
	})
}
