package gridmath

import "testing"

func TestABufferIsKeptUnlessItIsFarTooLarge(t *testing.T) {
	for _, c := range []struct {
		from, to int
		kept     bool
	}{{512 * 512, 64 * 64, true}, {1024 * 1024, 1009 * 1009, true}, {2048 * 2048, 512 * 512, false}, {64, 65, false}} {
		old := make([]byte, c.from)
		if now := Reuse(old, c.to); len(now) != c.to || (&now[0] == &old[0]) != c.kept {
			t.Errorf("%+v gives %d of %d", c, len(now), cap(now))
		}
	}
	if now := Reuse(make([][8]float32, 1024*1024), 96*96); cap(now) != 96*96 {
		t.Errorf("a small map keeps room for %d sites", cap(now))
	}
}
