package parity

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
)

// guestJobs are what this test program does under qemu, in place of its tests. Each reads calls that were recorded on
// the host, which is far quicker than to run the workloads again.
var guestJobs = map[string]func() error{"compare": compareInGuest, "count": countInGuest}

const guestVariable = "GULLY_TEST_GUEST"

func TestMain(m *testing.M) {
	job := guestJobs[os.Getenv(guestVariable)]
	if job == nil {
		os.Exit(m.Run())
	}
	if err := job(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// parcel is a case, and the digest of what the host's plain Go makes of it.
type parcel struct {
	Case   Case
	Digest uint32
}

// runGuest builds this program for arm64, sends it the cases that are yielded, and returns what it prints.
func runGuest(t *testing.T, job string, cases func(yield func(Case)), qemuFlags ...string) string {
	testbed.NeedTool(t, "qemu-aarch64")
	program := filepath.Join(t.TempDir(), "parity.test")
	build := exec.Command("go", "test", "-c", "-vet=off", "-o", program)
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	runTool(t, build)

	var said strings.Builder
	guest := exec.CommandContext(t.Context(), "qemu-aarch64", append(qemuFlags, program)...)
	guest.Env = append(os.Environ(), guestVariable+"="+job, "GULLY_SIMD=", "GOMAXPROCS=1",
		"GODEBUG=asyncpreemptoff=1")
	guest.Stdout, guest.Stderr = &said, &said
	pipe := testbed.Must(guest.StdinPipe())
	testbed.Must(0, guest.Start())
	var err error
	encoder := gob.NewEncoder(pipe)
	cases(func(c Case) {
		if err == nil {
			err = encoder.Encode(parcel{c, c.Plain().Digest()})
		}
	})
	if err := errors.Join(err, pipe.Close(), guest.Wait()); err != nil {
		t.Fatalf("on arm64: %v\n%s", err, &said)
	}
	return said.String()
}

func eachParcel(job func(parcel)) error {
	if simd.Name() != "neon" {
		return errors.New("NEON is off")
	}
	for decoder := gob.NewDecoder(os.Stdin); ; {
		var p parcel
		if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		job(p)
	}
}

func TestArm64GivesTheseBitsInPlainGoAndInNEON(t *testing.T) {
	if runtime.GOARCH == "arm64" {
		t.Skip("the other tests have run on arm64 itself")
	}
	sent := 0
	said := runGuest(t, "compare", func(yield func(Case)) {
		eachKernel(t, func(c Case) error {
			sent++
			yield(c)
			return nil
		})
	})
	if said != fmt.Sprintln(sent, "cases agree") {
		t.Errorf("%d cases were sent, and the answer is: %s", sent, said)
	}
}

func compareInGuest() error {
	faults := map[string]error{}
	tookRows := map[string]bool{}
	count := 0
	err := eachParcel(func(p parcel) {
		c := p.Case
		count++
		want := c.Plain()
		if want.Digest() != p.Digest {
			faults[c.Kernel+" in plain Go"] = fmt.Errorf("it differs from the host's (%s)", c.Workload)
		}
		if kernel.Find(c.Kernel).Describe().Lanes == 0 {
			return
		}
		got := c.Replay()
		tookRows[c.Kernel] = got.RunVector() > 0 || tookRows[c.Kernel]
		if err := got.Compare(want); err != nil {
			faults[c.Kernel+" in NEON"] = fmt.Errorf("%w (%s)", err, c.Workload)
		}
	})
	for name, took := range tookRows {
		if !took {
			faults[name+" in NEON"] = errors.New("it has declined every row")
		}
	}
	for name, fault := range faults {
		err = errors.Join(err, fmt.Errorf("%s: %w", name, fault))
	}
	if err == nil {
		fmt.Println(count, "cases agree")
	}
	return err
}
