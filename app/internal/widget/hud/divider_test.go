package hud

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestTheDividerKeepsItsLineWhenItsRendererIsMadeAgain(t *testing.T) {
	test.NewTempApp(t)
	d := NewDivider(func() {})
	d.Resize(fyne.NewSize(400, 300))
	line := d.Grip.CreateRenderer().Objects()[0].(*fyne.Container).Objects[0]
	if line.Size().Height != 300 {
		t.Errorf("its line is %v", line.Size())
	}
}
