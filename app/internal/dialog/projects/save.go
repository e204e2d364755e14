package projects

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gully/gully/app/internal/dialog/files"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
)

// saveFunc is the document's Save or SaveOver.
type saveFunc func(path string)

// Save asks for a path if the project has none yet.
func (d *Dialogs) Save() { d.withPath(d.saveTo) }

func (d *Dialogs) SaveAs() { d.askPath("", d.saveTo) }

func (d *Dialogs) SaveRecipe() {
	d.Files.Save("Save Recipe", "Recipes", files.Stem(d.Doc.Shown())+".toml", func(path string) {
		if recipes.Is(path) {
			d.Doc.SaveRecipe(path)
		} else {
			d.Dialogs.ShowError(fmt.Errorf("%s: recipes are saved as TOML; end the name in .toml", path))
		}
	})
}

func (d *Dialogs) withPath(then func(path string)) {
	if path := d.Doc.State().Path; path != "" {
		then(path)
	} else {
		d.askPath("", then)
	}
}

// askPath suggests the present name with a suffix.
func (d *Dialogs) askPath(suffix string, then func(path string)) {
	d.Files.Save("Save Project", "Gully projects", files.Stem(d.Doc.Shown())+suffix+project.Extension, then)
}

func (d *Dialogs) saveTo(path string) { d.saveInBackground(d.Doc.Save, path) }

func (d *Dialogs) saveInBackground(save saveFunc, path string) {
	d.startSave(save, path, func(err error) { d.resolveConflict(err, path, d.saveInBackground) })
}

// saveAndWait keeps edits out until the file is whole, as then would lose them. Cancel drops then, but not the save.
func (d *Dialogs) saveAndWait(save saveFunc, path string, then func()) {
	box := d.Dialogs.NewTextBox("Saving", "Saving "+filepath.Base(path)+"…")
	d.question = box
	box.Open(func() {}, box.CancelButton())
	d.startSave(save, path, func(err error) {
		if !box.IsOpen() {
			d.resolveConflict(err, path, d.saveInBackground)
			return
		}
		box.Hide()
		if err == nil {
			then()
		}
		d.resolveConflict(err, path, func(save saveFunc, path string) { d.saveAndWait(save, path, then) })
	})
}

func (d *Dialogs) startSave(save saveFunc, path string, done func(error)) {
	d.BeforeSave()
	before := files.Current(d.Doc.Shown())
	d.saves = append(d.saves, func(err error) {
		if err == nil {
			d.Renamed(before, path)
		}
		done(err)
	})
	d.Say("Saving " + filepath.Base(path) + "…")
	save(path)
}

// resolveConflict asks what to do if a save has failed because the file holds someone else's work.
func (d *Dialogs) resolveConflict(failure error, path string, retry func(save saveFunc, path string)) {
	if !errors.Is(failure, project.ErrChanged) {
		return
	}
	d.Dialogs.Queue("changed "+path, func() {
		box := d.Dialogs.NewTextBox("The File Has Changed", filepath.Base(path)+
			" has been changed by another window or program since this one opened or saved it.\n\n"+
			"Save As keeps both. Replace loses what the other has saved.")
		saveAs := box.Closing(func() { d.askPath(" copy", func(other string) { retry(d.Doc.Save, other) }) })
		replace := box.Closing(func() { retry(d.Doc.SaveOver, path) })
		box.Open(saveAs, look.NewButton("Replace", replace), box.CancelButton(), look.NewMainButton("Save As…", saveAs))
	})
}
