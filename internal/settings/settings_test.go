package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
)

func TestWhatIsChangedComesBack(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "not", "yet")
	rapid.Check(t, func(t *rapid.T) {
		want := Settings{Window: rapid.Make[Window]().Draw(t, "window"), Recent: rapid.SliceOfN(rapid.String(), 0, maxRecent).Draw(t, "recent")}
		testbed.Must(0, Change(folder, func(s *Settings) { s.Recent = want.Recent }))
		testbed.Must(0, Change(folder, func(s *Settings) { s.Window = want.Window }))
		if got, err := Load(folder); err != nil || got.Window != want.Window || !slices.Equal(got.Recent, want.Recent) {
			t.Fatalf("%+v, %v", got, err)
		}
	})
}

func TestRecentFilesAreTheLastTenEachOnce(t *testing.T) {
	folder := t.TempDir()
	for _, name := range strings.Fields("a b c d e f g h i j k l e \xff") {
		testbed.Must(0, Change(folder, func(s *Settings) { s.AddRecent(name) }))
	}
	if got := fmt.Sprint(testbed.Must(Load(folder)).Recent); got != "[e l k j i h g f d]" {
		t.Error(got)
	}
}

func TestADamagedFileIsKeptAndANewerOneLeftAlone(t *testing.T) {
	folder := t.TempDir()
	path, widen := filepath.Join(folder, fileName), func(s *Settings) { s.Width = 900 }
	for i, text := range []string{"version = 1\nwidth = ", "version = 1\nwidth = 'wide'", "", "\x00\xff"} {
		testbed.Must(0, os.WriteFile(path, []byte(text), 0o600))
		err := Change(folder, widen)
		aside := testbed.Must(filepath.Glob(path + ".damaged*"))
		if len(aside) != i+1 || string(testbed.Must(os.ReadFile(aside[i]))) != text || !strings.HasSuffix(fmt.Sprint(err), filepath.Base(aside[i])) {
			t.Fatalf("%q led to %v, and left %v", text, err, aside)
		}
		testbed.Must(0, Change(folder, widen))
		if testbed.Must(Load(folder)).Width != 900 {
			t.Error("nothing is remembered afterwards")
		}
	}

	const newer = "version = 3\nwidth = {left = 3}"
	testbed.Must(0, os.WriteFile(path, []byte(newer), 0o600))
	if err := Change(folder, widen); !errors.Is(err, ErrNewer) || string(testbed.Must(os.ReadFile(path))) != newer {
		t.Errorf("a newer file led to %v", err)
	}
}

func TestFoldersFollowXDG(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems have their own places")
	}
	for _, c := range []struct {
		home, config, state string
		want                Folders
	}{
		{"/h", "", "relative", Folders{"/h/.config/gully", "/h/.config/gully/presets", "/h/.local/state/gully/recovery", "/h/.local/state/gully/crashes"}},
		{"", "/c", "/s", Folders{"/c/gully", "/c/gully/presets", "/s/gully/recovery", "/s/gully/crashes"}},
		{"", "", "", Folders{}},
	} {
		t.Setenv("HOME", c.home)
		t.Setenv("XDG_CONFIG_HOME", c.config)
		t.Setenv("XDG_STATE_HOME", c.state)
		if got := UserFolders(); got != c.want {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestVersion1StillOpens(t *testing.T) {
	folder := t.TempDir() // as Load would rename a file that it cannot read
	testbed.Must(0, os.CopyFS(folder, os.DirFS("testdata")))
	got := testbed.Must(Load(folder))
	want := Window{Width: 1400, Height: 900, Panel: "Erosion", Folder: "/art/maps", ExportFolder: "/art/game", ExportFormat: ".r16", Pace: "10s",
		Preview: 1024, HistoryMiB: 512, ExportFor: "unreal", ExportMaps: "flow normal", ExportRange: "0:2500", ExportTiles: "4x2", ExportTriangles: "50000"}
	if got.Window != want || !slices.Equal(got.Recent, []string{"/art/maps/island.gully", "/art/maps/dem.tif"}) {
		t.Errorf("%+v", got)
	}
}

func TestAChosenDeviceMakesVersion2AndKeepsTheRest(t *testing.T) {
	folder := t.TempDir()
	testbed.Must(0, os.CopyFS(folder, os.DirFS("testdata")))
	before := testbed.Must(Load(folder))
	testbed.Must(0, Change(folder, func(s *Settings) { s.Device = "AMD Radeon RX 6700 XT #2" }))
	got := testbed.Must(Load(folder))
	if got.Device != "AMD Radeon RX 6700 XT #2" || got.Window != before.Window || !slices.Equal(got.Recent, before.Recent) {
		t.Errorf("%+v", got)
	}
	if text := string(testbed.Must(os.ReadFile(filepath.Join(folder, fileName)))); !strings.HasPrefix(text, "version = 2\n") {
		t.Errorf("the file is %q", text)
	}
}
