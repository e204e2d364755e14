package app

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// monkey uses the editor at random. It types no slash, and answers file dialogs itself, so that it writes only in its
// own folders.
type monkey struct {
	*robot
	*rand.Rand
	reach
	folder string
	done   map[string]int
	trail  []string // the latest deeds
}

var (
	keysyms = strings.NewReplacer("BackSpace", "BackSpace", "Backspace", "BackSpace",
		"Ctrl", "ctrl", "Shift", "shift", "Space", "space",
		"Esc", "Escape", "Enter", "Return", "PageUp", "Prior", "PageDown", "Next",
		".", "period", ",", "comma", "[", "bracketleft", "]", "bracketright", "?", "question")
	dialogKeys = strings.Fields("Return Return Return Esc Tab shift+Tab space Left Right Up Down BackSpace Delete Home End d s ctrl+a ctrl+c ctrl+v ctrl+x")
	typings    = []string{"0", "1", "2", "17", "64", "129", "300", "0.5", "0,25", "-3", "1e9", "1e-30", "NaN", "inf",
		"auto", "none", "3x2", "0:900", "16385", "99999999999999999999", " ", "é'\"$(x)%d",
		"a.r16", "b.exr", "c.glb", "d.tif", strings.Repeat("long ", 8)}
)

// samples writes files to open: sound, ambiguous and damaged.
func (m *monkey) samples() {
	recipe := testbed.Must(testbed.Must(sim.DefaultRecipe().With("terrain.size", "96")).With("terrain.aspect", "1.5"))
	ground, _, err := sim.Prepare(recipe, nil)
	heights := grid.Map(testbed.Must(ground, err).Heightmap())
	for _, name := range []string{"ridge.png", "ridge.r16", "ridge.tif"} {
		testbed.Must(0, heightmap.Write(filepath.Join(m.folder, name), heights, heights.Range()))
	}
	for name, content := range map[string][]byte{
		"small.toml": recipe.TOML(), "bad.toml": []byte("[["), "bad.png": []byte("\x89PNG"), "bad.gully": []byte("PK"),
		"knoll.geojson": []byte(`{"type": "Feature", "properties": {"kind": "peak"}, ` +
			`"geometry": {"type": "Point", "coordinates": [900, 900]}}`),
	} {
		testbed.Must(0, os.WriteFile(filepath.Join(m.folder, name), content, 0o600))
	}
}

func pick[T any](m *monkey, list []T) T { return list[m.IntN(len(list))] }

// do ignores a failure, as the window may just have closed.
func (m *monkey) do(deed string, args ...any) {
	words := []string{"10", "xdotool"}
	for _, arg := range args {
		words = append(words, fmt.Sprint(arg))
	}
	m.done[deed]++
	m.trail = slices.Compact(append(m.trail[max(len(m.trail)-40, 0):], strings.Join(words[2:], " ")))
	_ = m.command("timeout", words...).Run()
}

func (m *monkey) moveInto(area image.Rectangle) []any {
	return []any{"mousemove", "--window", m.window, area.Min.X + m.IntN(max(area.Dx(), 1)),
		area.Min.Y + m.IntN(max(area.Dy(), 1))}
}

func (m *monkey) key(chord string) {
	parts := strings.Split(keysyms.Replace(chord), "+")
	if last := &parts[len(parts)-1]; len(*last) == 1 {
		*last = strings.ToLower(*last)
	}
	m.do("keys", "key", strings.Join(parts, "+"))
}

// drag may have a key pressed on its way.
func (m *monkey) drag(deed string, from, to image.Rectangle) {
	button, held := pick(m, []int{1, 1, 1, 1, 2, 3}), pick(m, []string{"", "", "", "shift", "ctrl"})
	args := append(m.moveInto(from), "sleep", 0.03, "mousedown", button)
	for range 1 + m.IntN(4) {
		args = append(append(args, m.moveInto(to)...), "sleep", 0.03)
	}
	if m.IntN(6) == 0 {
		key := pick(m, []string{"ctrl+z", "space", "Escape", "ctrl+n", "ctrl+e", "3", "Next", "ctrl+p"})
		args = append(args, "key", key, "sleep", 0.03)
	}
	args = append(args, "mouseup", button)
	if held != "" {
		args = slices.Concat([]any{"keydown", held}, args, []any{"keyup", held})
	}
	m.do(deed, args...)
}

func (m *monkey) answerFileDialog() {
	found, _ := m.command("timeout", "5", "xdotool", "search", "--sync", "--onlyvisible", "--limit", "1", "--name",
		"^(Open|Save) File$").Output()
	dialog := string(bytes.TrimSpace(found))
	if dialog == "" {
		return
	}
	title, _ := m.command("xdotool", "getwindowname", dialog).Output()
	deed, path := "opens", pick(m, testbed.Must(filepath.Glob(filepath.Join(m.folder, "*.*"))))
	if bytes.HasPrefix(title, []byte("Save")) {
		deed, path = "saves", filepath.Join(m.folder, fmt.Sprint("saved", m.done["saves"]))
	}
	m.do("focus", "windowactivate", "--sync", dialog, "sleep", 0.3)
	if m.IntN(5) > 0 {
		m.do(deed, "key", "ctrl+l", "ctrl+a", "type", "--delay", 4, path)
		m.do("keys", "sleep", 0.5, "key", "Return", "sleep", 0.5)
	}
	if m.command("xdotool", "getwindowname", dialog).Run() == nil {
		m.do("keys", "key", "Escape", "sleep", 0.2)
	}
	m.do("focus", "windowactivate", m.window)
}

func (m *monkey) act() {
	window := image.Rectangle{Max: m.Size}
	target := window
	if len(m.Targets) > 0 {
		target = pick(m, m.Targets)
	}
	switch n := m.IntN(100); {
	case m.Asking:
		m.answerFileDialog()
	case n < 34:
		m.do("clicks", append(m.moveInto(target), "sleep", 0.03, "click", "--delay", 20, "--repeat",
			pick(m, []int{1, 1, 1, 1, 2}), pick(m, []int{1, 1, 1, 1, 1, 3}))...)
	case n < 38:
		m.do("clicks", append(m.moveInto(window), "click", "--delay", 20, 1+m.IntN(3))...)
	case n < 46:
		m.drag("drags", target, pick(m, []image.Rectangle{target, target, window}))
	case n < 51:
		m.do("scrolls", append(m.moveInto(target), "click", "--delay", 5, "--repeat", 1+m.IntN(12), 4+m.IntN(2))...)
	case n < 57:
		m.do("clicks", append(m.moveInto(target), "click", "--delay", 20, 1, "key", "ctrl+a")...)
		m.do("typings", "type", "--delay", 2, "--", pick(m, typings))
	case n < 58:
		m.do("resizes", "windowsize", m.window, 200+m.IntN(1150), 200+m.IntN(650), "windowmove", m.window, 0, 0,
			"sleep", 0.1)
	case m.Overlay && n < 94, n < 63:
		m.key(pick(m, dialogKeys))
	case n < 73:
		m.do("keys", "key", m.IntN(10))
		m.drag("strokes", m.Ground, pick(m, []image.Rectangle{m.Ground, m.Ground, window}))
	case n < 75:
		m.key("Ctrl+O")
	case n < 83:
		m.compose()
	default:
		m.key(pick(m, strings.Fields(pick(m, m.Keys))))
	}
}

// compose draws an object, and then pulls at what is near its last point.
func (m *monkey) compose() {
	m.key("L")
	if !m.sees(askForReach, &m.reach) {
		return
	}
	m.do("clicks", append(m.moveInto(pick(m, m.Kinds)), "sleep", 0.03, "click", 1)...)
	var last image.Rectangle
	for range 1 + m.IntN(4) {
		ground := m.Ground.Inset(min(m.Ground.Dx(), m.Ground.Dy()) / 5)
		at := ground.Min.Add(image.Pt(m.IntN(ground.Dx()+1), m.IntN(ground.Dy()+1)))
		last = image.Rectangle{Min: at, Max: at}
		m.do("objects", append(m.moveInto(last), "sleep", 0.03, "click", "--delay", 20, 1)...)
	}
	m.key("Enter")
	m.drag("objects", last.Inset(-pick(m, []int{1, 1, 40})), m.Ground)
}

// sees reports whether the editor is still there. If it has gone, that must have been a clean exit.
func (m *monkey) sees(question byte, answer any) bool {
	if m.ask(question, answer) == nil {
		return true
	}
	m.done["quits"]++
	m.endsUnasked()
	m.startEditor()
	return false
}

func (m *monkey) play(length time.Duration) {
	for end := time.Now().Add(length); time.Now().Before(end); {
		if m.reach = (reach{}); m.sees(askForReach, &m.reach) {
			if m.Size.X > screenWidth || m.Size.Y > screenHeight {
				m.Fatalf("the window has made itself larger than the screen: %v", m.Size)
			}
			m.act()
		}
	}
}

// rest ends all work, which fails after a deadlock, and measures a new terrain in a window of the usual size.
// Any contexts beyond that many must go by themselves.
func (m *monkey) rest(contexts int) (v vitals) {
	calm := func() {
		for deadline := time.Now().Add(3 * patience); ; time.Sleep(50 * time.Millisecond) {
			m.reach = reach{}
			switch {
			case !m.sees(haltAndAskForReach, &m.reach):
			case time.Now().After(deadline):
				keysGoTo, _ := m.command("xdotool", "getwindowfocus", "getwindowname").CombinedOutput()
				_ = m.editor.Process.Signal(syscall.SIGQUIT)
				m.Fatalf("the editor does not come to rest (%v), with keys going to %q: %+v", m.editor.Wait(), keysGoTo,
					m.reach)
			case m.Asking:
				m.answerFileDialog()
			case m.Overlay:
				m.do("rests", "key", "d", "Escape")
			case m.Idle:
				return
			}
		}
	}
	calm()
	m.do("rests", "windowsize", m.window, usualWidth, usualHeight, "key", "ctrl+n", "sleep", 1)
	calm()
	deadline := time.Now().Add(patience)
	for ; m.sees(askForVitals, &v) && v["contexts"] != contexts; time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			m.Fatalf("at rest there are %d contexts, want %d", v["contexts"], contexts)
		}
	}
	return v
}

// quit comes in the midst of any work, in any of three ways, and gets any answer.
func (m *monkey) quit() {
	for quits := m.done["quits"]; m.done["quits"] == quits && m.sees(askForReach, &m.reach); {
		switch n := m.IntN(6); {
		case n == 0:
			_ = m.editor.Process.Signal(syscall.SIGTERM)
			m.done["quits"]++
			m.endsUnasked()
			m.startEditor()
		case m.Asking:
			m.answerFileDialog()
		default:
			m.do("keys", "key", pick(m, []string{"ctrl+q", "alt+F4"}), "sleep", 0.6, "key",
				pick(m, []string{"d", "d", "s", "Escape"}))
		}
	}
}

// allowance is how far the least of a run's last measures may lie above the least of its early ones. A leak lifts the
// least, while a cache that happens to be full does not.
var allowance = vitals{"heap MiB": 48, "other MiB": 96, "goroutines": 4, "files": 4, "buffers": 16, "textures": 300}

func TestAMonkeyCannotBreakTheWindow(t *testing.T) { testbed.OnBothBackends(t, letLoose) }

// letLoose gives three quarters of the time to one editor, which is measured for growth. The rest has many short lives.
func letLoose(t *testing.T, backend string) {
	length, seed := testbed.Monkey(t, 12*time.Second)
	m := &monkey{robot: newRobot(t, backend, "GULLY_TEST_MONKEY=1"), Rand: rand.New(rand.NewPCG(seed, 0)),
		folder: t.TempDir(), done: map[string]int{}}
	defer func() {
		t.Log(m.done)
		if t.Failed() {
			t.Log("the last deeds:\n" + strings.Join(m.trail, "\n"))
		}
	}()
	m.samples()

	var measures []vitals
	rounds := int(min(max(length/(10*time.Second), 1), 12))
	for range rounds {
		quits := m.done["quits"]
		m.play(length * 3 / 4 / time.Duration(rounds))
		contexts := map[string]int{"cpu": 1, "gpu": 2}[backend] // the viewport's, and the engine's
		measures = append(measures, m.rest(contexts))
		if m.done["quits"] > quits { // it has found the menu's Quit
			measures = nil
			continue
		}
		t.Log(measures[len(measures)-1])
	}
	if third := len(measures) / 3; third >= 2 {
		least := func(measures []vitals, name string) int {
			return slices.MinFunc(measures, func(a, b vitals) int { return a[name] - b[name] })[name]
		}
		for _, name := range slices.Sorted(maps.Keys(allowance)) {
			early, late := least(measures[third:2*third], name), least(measures[2*third:], name)
			if late > early+allowance[name] {
				t.Errorf("%s grew from %d to %d", name, early, late)
			}
		}
	} else {
		t.Log("no editor lived long enough to show growth")
	}

	for end := time.Now().Add(length / 4); time.Now().Before(end); {
		m.play(time.Duration(m.Int64N(int64(min(length/4, 15*time.Second)))))
		m.quit()
	}
}
