package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// CanvasOf is nil until an object has been painted, and Fyne's menus then panic. A click can come that soon.
func CanvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// HeldKeys are the modifiers that are down.
func HeldKeys() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// PassKey treats a key as if no widget had the focus.
func PassKey(event *fyne.KeyEvent) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() { // the editor has one
		window.Canvas().OnTypedKey()(event)
	}
}

func Copy(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }
