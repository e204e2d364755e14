package memory

import (
	"strings"
	"testing"
)

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	if err := check(16385, 16385, 4<<30, 900<<20); err == nil || !strings.Contains(err.Error(), "4.0 GiB of memory, and 900 MiB") ||
		!strings.Contains(err.Error(), "about 7296 cells a side") {
		t.Errorf("too little memory gives %v", err)
	}
	if check(16385, 16385, 4<<30, 0) != nil || check(16385, 16385, 4<<30, 5<<30) != nil {
		t.Error("enough memory, or an unknown amount, is refused")
	}
	if Available() > 0 && Check(1<<20, 1<<20, 1<<10) == nil {
		t.Error("a pebibyte is granted")
	}
}

func TestTheMachinesMemoryIsKnown(t *testing.T) {
	if free := measure().machine; free <= 0 {
		t.Errorf("%d bytes are free", free)
	}
}
