package app

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestImportingARawFileOfUnknownSize(t *testing.T) {
	var data []byte
	for i := range 60 * 34 {
		level := int(30000 + 20000*math.Sin(float64(i%60)/7)*math.Cos(float64(i/60)/9))
		data = append(data, byte(level), byte(level>>8))
	}
	path := filepath.Join(t.TempDir(), "ridge.r16")
	testbed.Must(0, os.WriteFile(path, data, 0o600))
	r := newRobot(t, "cpu")
	r.xdotool("key", "ctrl+o")
	r.choose("Open File", path)
	r.until("it shows the likeliest size", func(s sight) bool {
		return !s.Places["Raw 16-bit, 60 × 34 cells, with shades from 0 to 65535."].Empty()
	})
	r.xdotool("key", "Return")
	r.until("it is open", func(s sight) bool { return s.Settled && !s.Dialog && s.Values["terrain.size"] == 60 })

	r.xdotool("key", "ctrl+i")
	r.until("it shows the open source", func(s sight) bool { return s.Dialog })
	r.xdotool("type", "34x60")
	r.xdotool("key", "Return")
	r.until("it has the other shape", func(s sight) bool {
		return s.Settled && !s.Dialog && s.Values["terrain.aspect"] < 1
	})
}
