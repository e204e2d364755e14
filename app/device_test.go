package app

import (
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/internal/testbed"
)

func TestTheRememberedDeviceIsTakenOnlyIfItIsThere(t *testing.T) {
	testbed.NeedGL(t)
	present := testbed.Must(gpu.Adapters())[0].Label
	for _, c := range []struct {
		remembered, asked, want string
		messages                int
	}{{"", "", "", 0}, {present, "", present, 0}, {"Unplugged 9000", "", "", 1}, {"Unplugged 9000", "1", present, 0}} {
		k := &keeper{editor: &editor{}, Settings: settings.Settings{Device: c.remembered}}
		if got := k.startingDevice(c.asked); got != c.want || len(k.editor.inbox.messages) != c.messages {
			t.Errorf("%+v gives %q, and says %v", c, got, k.editor.inbox.messages)
		}
	}
}
