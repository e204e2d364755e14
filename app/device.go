package app

import (
	"slices"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/settings"
)

// deviceActions are the choices of the GPU that erodes.
func (e *editor) deviceActions() []action {
	choose := func(title, label string) action {
		return action{label: title, checked: func() bool { return e.doc.State().Device == label }, run: func() {
			e.doc.UseDevice(label)
			e.keeper.change(func(s *settings.Settings) { s.Device = label })
		}}
	}
	actions := []action{choose("Automatic", "")}
	adapters, _ := gpu.Adapters() // without OpenGL there is nothing to choose
	for _, adapter := range adapters {
		actions = append(actions, choose(adapter.Label+" ("+adapter.Kind.String()+")", adapter.Label))
	}
	return actions
}

// startingDevice returns the label of the GPU that the command line names, or else of the remembered one.
// If that has been unplugged it returns "", and the settings keep it for when it is back.
func (k *keeper) startingDevice(asked string) string {
	if asked == "" && k.Device == "" {
		return ""
	}
	adapters, _ := gpu.Adapters()
	if asked != "" {
		if adapter, err := gpu.Choose(adapters, asked); err == nil {
			return adapter.Label
		}
		return asked // the engine refuses it
	}
	if !slices.ContainsFunc(adapters, func(a gpu.Adapter) bool { return a.Label == k.Device }) {
		k.editor.post(document.Message{Text: "The graphics device " + k.Device + " is not there, so the choice is automatic."})
		return ""
	}
	return k.Device
}
