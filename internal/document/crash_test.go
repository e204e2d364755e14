//go:build linux

package document

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// childFolder is the variable that makes a test the child of itself, at work in that folder.
const childFolder = "GULLY_TEST_CHILD"

var slight = testbed.Must(sim.ParseRecipe([]byte("terrain.size = 16\nstage = [{process = 'thermal', iterations = 200}]")))

func childOf(t *testing.T, folder string) *exec.Cmd {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	child.Env = append(os.Environ(), childFolder+"="+folder)
	return child
}

// workUntilKilled edits, paints and saves. After each dab it prints how many are made, how many the editor has called saved,
// and how many are older than the autosave's interval. That age is counted in autosaves, so that a busy machine cannot upset it:
// of the two that appear after a dab, the second was begun after it.
func workUntilKilled(folder string) {
	path, recovery := filepath.Join(folder, "a.gully"), filepath.Join(folder, "recovery")
	d := newHarness(Options{Recipe: slight, Recovery: recovery, AutosaveEvery: 2 * time.Millisecond, Engine: sim.Options{Threads: 1}})
	d.Open(path)
	var saving, saved, aged int
	var seen [2]int // the dabs made when each of the last two autosaves was noticed
	var last os.FileInfo
	for made := 1; ; made++ {
		switch made % 5 {
		case 0:
			d.SetValue("thermal.angle", fmt.Sprint(20+made%13))
		case 2:
			d.Step()
			d.idle()
		}
		d.touch()
		if copies := testbed.Must(filepath.Glob(recovery + "/*/*.gully")); len(copies) > 0 {
			if now, err := os.Stat(copies[0]); err == nil && (last == nil || !os.SameFile(now, last)) {
				last, aged, seen = now, seen[0], [2]int{seen[1], made}
			}
		}
		for len(d.messages) > 0 {
			if m := <-d.messages; m.Err != nil {
				panic(m.Err)
			} else if strings.HasPrefix(m.Text, "Saved") {
				saved, saving = saving, 0
			}
		}
		if saving == 0 && made%3 == 0 {
			saving = made
			d.Save(path)
		}
		fmt.Println(made, saved, aged)
		time.Sleep(time.Millisecond) // leaves the writers a core
	}
}

// writing reports whether a folder has a file that is written in part, or is yet to take its name.
func writing(folder string) bool {
	return slices.ContainsFunc(testbed.Must(filepath.Glob(folder+"/.gully-*.tmp")), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
}

// freezeWhen leaves a child stopped at a moment when a condition holds.
func freezeWhen(t *testing.T, child *os.Process, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if !holds() {
			continue
		}
		var status syscall.WaitStatus
		testbed.Must(0, child.Signal(syscall.SIGSTOP))
		if _, err := syscall.Wait4(child.Pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
			t.Fatalf("the child ended by itself: %v, status %v", err, status)
		}
		if holds() {
			return
		}
		testbed.Must(0, child.Signal(syscall.SIGCONT))
	}
	t.Fatal("the child was never caught writing")
}

func TestAKillAtAnyMomentLeavesTheProjectAndRecentWork(t *testing.T) {
	if folder := os.Getenv(childFolder); folder != "" {
		workUntilKilled(folder)
	}
	// Static does not compress, so a write lasts long enough to be hit.
	random, static := rand.New(rand.NewPCG(5, 50)), grid.Map{Width: 256, Height: 256}
	for range 256 * 256 {
		static.Values = append(static.Values, random.Float32())
	}
	first, source := filepath.Join(t.TempDir(), "a.gully"), filepath.Join(t.TempDir(), "static.png")
	testbed.Must(0, heightmap.Write(source, static, static.Range()))
	d := newHarness(Options{Recipe: slight})
	d.Open(source)
	d.SetValue(recipes.SizeKey, "16")
	d.Save(first)
	d.Close()

	var midSave, midAutosave, recovered int
	for kill := range 50 {
		folder := t.TempDir()
		path, recovery := filepath.Join(folder, "a.gully"), filepath.Join(folder, "recovery")
		testbed.Must(0, os.WriteFile(path, testbed.Must(os.ReadFile(first)), 0o600))
		child := childOf(t, folder)
		child.Stderr = os.Stderr
		lines := bufio.NewReader(testbed.Must(child.StdoutPipe()))
		testbed.Must(0, child.Start())
		var made, saved, aged int
		hear := func() error {
			_, err := fmt.Fscanln(lines, &made, &saved, &aged)
			return err
		}
		for dabs := 1 + random.IntN(8); made < dabs || kill%3 != 0 && aged == 0; {
			testbed.Must(0, hear())
		}
		if orphans := project.Orphans(recovery); len(orphans) > 0 {
			t.Errorf("%v is offered while its editor runs", orphans)
		}
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		switch kill % 5 { // chance alone seldom hits a write to a quick disk
		case 0:
			freezeWhen(t, child.Process, func() bool { return writing(folder) })
		case 1:
			freezeWhen(t, child.Process, func() bool { return writing(recovery + "/*") })
		}
		testbed.Must(0, child.Process.Kill())
		for err := error(nil); err == nil; {
			err = hear()
		}
		if err := child.Wait(); child.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
			t.Fatalf("the child ended by itself: %v", err)
		}

		if writing(folder) {
			midSave++
		}
		if writing(recovery + "/*") {
			midAutosave++
		}
		kept := dabsIn(t, path)
		if kept < saved {
			t.Errorf("kill %d: the project has %d dabs, and %d had been saved", kill, kept, saved)
		}
		orphans := project.Orphans(recovery)
		if len(orphans) > 0 {
			kept, recovered = dabsIn(t, orphans[0].File), recovered+1
		}
		if kept < aged || len(orphans) > 1 || len(orphans) == 1 && orphans[0].Path != path || writing(recovery+"/*") {
			t.Errorf("kill %d: %v has %d of %d dabs, of which %d are old; or a temporary file is left", kill, orphans, kept, made, aged)
		}
	}
	t.Logf("%d kills were in a save, %d in an autosave, and %d left work to recover", midSave, midAutosave, recovered)
	if min(midSave, midAutosave, recovered) < 10 {
		t.Error("that is too few to tell")
	}
}

// The clock is simulated. It stands still during a write, which the two thirds that are left of the promise allow for.
func TestByDefaultWorkIsSafeInAThirdOfThePromised30Seconds(t *testing.T) {
	recovery := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		d := newHarness(Options{Recovery: recovery, Engine: sim.Options{Threads: 1}})
		defer d.Close()
		for made, pause := range []time.Duration{0, 1, 3 * time.Second, 7*time.Second - 1, time.Hour} {
			time.Sleep(pause)
			synctest.Wait()
			d.Paint(dab("raise", 0.5, 0.5))
			time.Sleep(30 * time.Second / 3)
			synctest.Wait()
			if copies := testbed.Must(filepath.Glob(recovery + "/*/*.gully")); len(copies) != 1 || dabsIn(t, copies[0]) != made+1 {
				t.Errorf("dab %d is not in %v", made+1, copies)
			}
		}
	})
}

func TestRecoveredWorkIsUnsavedAndOutlastsASecondCrash(t *testing.T) {
	path, options := filepath.Join(t.TempDir(), "a.gully"), Options{Recovery: t.TempDir()}
	d := newHarness(options)
	d.Save(path)
	d.hear("Saved")
	want := d.touch()
	d.Close()
	for range 2 {
		orphans := project.Orphans(options.Recovery)
		if len(orphans) != 1 {
			t.Fatalf("the orphans are %v", orphans)
		}
		d = newHarness(options)
		d.Recover(orphans[0])
		if got := d.idle(); !same(got, want) || !got.Modified || got.Path != path || dabsIn(t, path) != 0 {
			t.Errorf("it came back as %+v", got)
		}
		d.Close()
	}
	d = newHarness(options)
	d.Recover(project.Orphans(options.Recovery)[0])
	d.Save(path)
	d.Close()
	if dabsIn(t, path) != 1 || len(testbed.Must(os.ReadDir(options.Recovery))) > 0 {
		t.Error("once it is saved, nothing should be left to recover")
	}
}

// The faults hold for a whole process, so this runs in a child.
func TestAFullDiskOrAnUnwritableFolderIsOnlyAMessage(t *testing.T) {
	folder := os.Getenv(childFolder)
	if folder == "" {
		if output, err := childOf(t, t.TempDir()).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	path, full := filepath.Join(folder, "a.gully"), filepath.Join(folder, "full.gully")
	testbed.Must(0, os.Symlink("/dev/full", full))
	d := newHarness(Options{Recovery: filepath.Join(folder, "recovery"), AutosaveEvery: 5 * time.Millisecond})
	defer d.Close()
	d.Save(path)
	d.hear("Saved")

	var usual syscall.Rlimit
	testbed.Must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	user := os.Geteuid()
	for _, c := range []struct {
		want, to    string
		begin, mend func()
	}{
		{want: "the disk is full", to: full, begin: func() {}, mend: func() {}},
		{
			want: "file too large", to: path,
			begin: func() {
				testbed.Must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2000, Max: usual.Max}))
			},
			mend: func() { testbed.Must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) },
		},
		{
			want: "permission denied", to: path,
			begin: func() {
				testbed.Must(0, os.Chmod(folder, 0o500))
				if user == 0 { // whom no mode stops
					testbed.Must(0, syscall.Seteuid(65534))
				}
			},
			mend: func() { testbed.Must(0, syscall.Seteuid(user)); testbed.Must(0, os.Chmod(folder, 0o700)) },
		},
	} {
		old := testbed.Must(os.ReadFile(path))
		c.begin()
		before := d.touch()
		if c.want == "file too large" {
			d.hear("autosave has failed")
		}
		d.Save(c.to)
		message := d.hear(filepath.Base(c.to))
		c.mend()
		after := d.idle()
		if message.Err == nil || !strings.Contains(message.Err.Error(), c.want) || !after.Modified || after.Path != path || !same(before, after) {
			t.Errorf("the message is %+v, want %s; it is modified %t, at %s", message, c.want, after.Modified, after.Path)
		}
		if !bytes.Equal(testbed.Must(os.ReadFile(path)), old) || writing(folder) {
			t.Errorf("%s: the old file has changed, or a part of the new one is left", c.want)
		}
		d.Save(path)
		d.hear("Saved")
		d.until(func(s *State) bool { return !s.Modified })
	}
	if dabs := dabsIn(t, path); dabs != 3 {
		t.Errorf("%d of 3 dabs were saved in the end", dabs)
	}
}
