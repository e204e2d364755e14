package document

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/gully/gully/internal/export"
)

func TestAnExportThatCannotFitIsRefusedBeforehand(t *testing.T) {
	var available atomic.Int64 // 0 is no limit
	d := newPreview(t, Options{Memory: available.Load})
	d.build("200")
	available.Store(1 << 20)
	path := filepath.Join(t.TempDir(), "out.glb")
	d.Export(export.Request{Path: path})
	d.hear("1 MiB is available")
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was written")
	}
}
