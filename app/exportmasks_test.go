package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestExportOffersMasksAndObjects(t *testing.T) {
	folder := t.TempDir()
	r := newRobot(t, "cpu", "GULLY_TEST_RECIPE=terrain.size = 32\n"+
		"mask = [{name = 'steep', rules = [{of = 'slope', above = 20}]}]\n"+
		"object = ["+strings.Repeat("{kind = 'region', points = [[0, 0], [5000, 0], [0, 5000]]},", 200)+"]")
	r.xdotool("key", "ctrl+e")
	r.until("the dialog is open", func(s sight) bool { return s.Dialog })
	r.xdotool("type", "--delay", 2, filepath.Join(folder, "a.png"))
	r.click("export masks")
	r.xdotool("type", "--delay", 2, "Region20x")
	r.until("it knows no such mask", func(s sight) bool { return strings.Contains(s.ExportAbout, `no map "region20x"`) })
	r.xdotool("key", "BackSpace", "0", "Tab", "space")
	r.xdotool("key", "Down", "Return")
	r.until("it has both", func(s sight) bool { return strings.Contains(s.ExportAbout, "in 3 files") })
	r.click("export")
	r.until("they are exported", func(s sight) bool { return strings.Contains(s.News, "steep, region200") })
	for _, name := range []string{"a_steep.png", "a_region200.png"} {
		testbed.Must(os.Stat(filepath.Join(folder, name)))
	}
}
