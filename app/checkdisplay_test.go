package app

import (
	"strings"
	"testing"
)

func TestAMissingDisplayIsNamed(t *testing.T) {
	for _, c := range []struct {
		environment map[string]string
		want        string
	}{
		{nil, "needs a display, and there is none"},
		{map[string]string{"DISPLAY": ":7", "XDG_SESSION_TYPE": "x11"}, `cannot open the display ":7"`},
		{map[string]string{"WAYLAND_DISPLAY": "wayland-0"}, "needs Xwayland, and none is running"},
		{map[string]string{"XDG_SESSION_TYPE": "wayland"}, "needs Xwayland, and none is running"},
		{map[string]string{"WAYLAND_DISPLAY": "wayland-0", "DISPLAY": ":7"},
			`needs Xwayland, and none answers on the display ":7"`},
	} {
		err := noDisplay(func(name string) string { return c.environment[name] })
		if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v", c.environment, err)
		}
	}
}
