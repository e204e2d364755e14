package document

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/gully/gully/internal/export"
)

func TestHistoryLeavesMostOfAShortMemoryForTheWork(t *testing.T) {
	for available, want := range map[int64]int{0: DefaultBudget, 64 << 30: DefaultBudget, 2 << 30: 512 << 20, 700 << 20: 128 << 20, 1: 16 << 20} {
		if got := usualBudget(available); got != want {
			t.Errorf("%d bytes give a budget of %d, want %d", available, got, want)
		}
	}
}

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
