package settingsstore

import (
	"testing"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestTheRememberedDeviceIsTakenOnlyIfItIsThere(t *testing.T) {
	testbed.NeedGL(t)
	present := testbed.Must(gpu.Adapters())[0].Label
	for _, c := range []struct {
		remembered, asked, want string
		tells                   bool
	}{
		{"", "", "", false}, {present, "", present, false},
		{"Unplugged 9000", "", "", true}, {"Unplugged 9000", "1", present, false},
	} {
		options := document.Options{Engine: sim.Options{Device: c.asked}}
		news := (&Store{device: c.remembered}).Apply(&options)
		if options.Engine.Device != c.want || (news != "") != c.tells {
			t.Errorf("%+v gives %q, and says %q", c, options.Engine.Device, news)
		}
	}
}
