package exporter

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/recipes"
)

// mostListed bounds the menu of masks, which takes time to lay out. Any others can be typed.
const mostListed = 300

// masksRow is one line however many masks and objects there are. It is nil if there are none.
func (f *Form) masksRow() fyne.CanvasObject {
	names := recipes.LayoutNames(f.owner.doc.Shown().Recipe)
	if len(names) == 0 {
		return nil
	}
	isGone := func(name string) bool { return !slices.Contains(names, name) }
	f.Masks.Text = strings.Join(slices.DeleteFunc(strings.Fields(f.owner.hooks.Settings.ExportMaps), isGone), ", ")
	return look.Row(nil, f.Masks, control.NewListButton(names[:min(len(names), mostListed)], f.toggleMask))
}

func (f *Form) chosenMasks() []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(f.Masks.Text), ",", " "))
}

func (f *Form) toggleMask(name string) {
	chosen := f.chosenMasks()
	if i := slices.Index(chosen, name); i >= 0 {
		chosen = slices.Delete(chosen, i, i+1)
	} else {
		chosen = append(chosen, name)
	}
	f.Masks.SetText(strings.Join(chosen, ", "))
}
