package files

import "testing"

func TestATypedNameGetsItsExtensionOnce(t *testing.T) {
	for _, c := range []struct{ typed, extension, want string }{
		{"valley", ".gully", "valley.gully"},
		{"valley.gully", ".gully", "valley.gully"},
		{"valley.gully.gully", ".gully", "valley.gully"},
		{"valley.GULLY.gully", ".gully", "valley.GULLY"},
		{"v1.2", ".gully", "v1.2.gully"},
		{"v1.2.gully", ".gully", "v1.2.gully"},
		{"a.gully/b", ".gully", "a.gully/b.gully"},
		{"a.toml.toml", ".toml", "a.toml"},
		{"a", ".toml", "a.toml"},
		{"a.txt", ".toml", "a.txt"},
	} {
		if got := withExtensionOnce(c.typed, c.extension); got != c.want {
			t.Errorf("%s becomes %s, want %s", c.typed, got, c.want)
		}
	}
}
