package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrNoSuchDevice is in the error for a choice that fits none of the machine's devices.
var ErrNoSuchDevice = errors.New("there is no graphics device")

// Kind is the sort of a graphics device. A lower one is preferred.
type Kind int

// The kinds. Integrated also stands for hardware that is not known to be discrete.
const (
	Discrete Kind = iota
	Integrated
	Software
)

func (k Kind) String() string { return [...]string{"discrete", "integrated", "software"}[k] }

// Adapter is a graphics device that offers OpenGL 4.3.
type Adapter struct {
	Name  string // the driver's name for it
	Label string // Name without version numbers, so that it outlasts an update; no two devices share one
	Kind  Kind
	// Driver is its maker, and the versions of OpenGL and of the driver.
	Driver string

	bytes    int64 // of its own memory; 0 if the driver does not say
	bus      busInfo
	platform platform
}

// busInfo is what Linux reports of a PCI device. It is empty on other systems.
type busInfo struct {
	address   string // such as "0000:01:00.0"
	id        string // vendor and device, such as "10de:25a0"
	boot      bool   // whether the machine started on its screen
	ownMemory bool   // whether the kernel names the maker of its memory chips
}

// platform makes contexts on one device, with EGL or WGL. Its methods act on the calling thread.
type platform interface {
	// create returns 0 if the driver refuses. A robust context is told of a reset.
	create(robust bool) (handle uintptr)
	makeCurrent(handle uintptr) bool
	// destroy also takes 0, and then frees only what a refusal has left.
	destroy(handle uintptr)
}

var (
	softwareName = regexp.MustCompile(`(?i)llvmpipe|softpipe|lavapipe|swiftshader|swrast|\bswr\b|software|` +
		`basic render|basic display|gdi generic|\bwarp\b|mesa (x11|offscreen)|svga3d.*llvm`)
	// integratedName matches the integrated GPUs that discreteName would match too.
	integratedName = regexp.MustCompile(`(?i)tegra|vega \d+ graphics|vega mobile`)
	discreteName   = regexp.MustCompile(`(?i)nvidia|geforce|quadro|tesla|^nv[0-9a-f]{2,3}$|firepro|instinct|` +
		`radeon ?(\(tm\))? (rx|pro|ai pro|r9|vii)\b|\b(navi|polaris) ?\d|` +
		`arc ?(\(tm\))? (pro )?[ab]\d+|\b(dg[12]|bmg)\b`)
	// versions is the list in brackets that Mesa puts after a name.
	versions = regexp.MustCompile(`\s*\([^()]*,[^()]*\)`)
)

// IsSoftware reports whether a device name is that of a driver that runs on the CPU.
func IsSoftware(name string) bool { return softwareName.MatchString(name) }

// kindOf judges by the name and the bus, as OpenGL has no query for it.
func kindOf(name string, bus busInfo) Kind {
	const intel, intelsIntegratedSlot = "8086:", ":00:02.0"
	switch {
	case IsSoftware(name):
		return Software
	case integratedName.MatchString(name):
		return Integrated
	case discreteName.MatchString(name), bus.ownMemory:
		return Discrete
	case strings.HasPrefix(bus.id, intel) && !strings.HasSuffix(bus.address, intelsIntegratedSlot):
		return Discrete
	}
	return Integrated
}

// rank labels the devices, which are in the system's order, and sorts them from the best. prime is DRI_PRIME's value.
func rank(found []Adapter, prime string) []Adapter {
	all := slices.Clone(found)
	copies := map[string]int{}
	for i := range all {
		a := &all[i]
		a.Kind = kindOf(a.Name, a.bus)
		a.Label = versions.ReplaceAllString(a.Name, "")
		copies[a.Label]++
		if n := copies[a.Label]; n > 1 {
			a.Label += fmt.Sprint(" #", n)
		}
	}
	wanted := primeChoice(all, prime)
	last := func(yes bool) int {
		if yes {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b Adapter) int {
		return cmp.Or(
			cmp.Compare(last(a.Label != wanted), last(b.Label != wanted)),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(b.ownBytes(), a.ownBytes()),
			cmp.Compare(last(a.bus.boot), last(b.bus.boot)), // a laptop starts on its weaker GPU
		)
	})
	return all
}

// ownBytes leaves out what an integrated GPU reports, which is main memory.
func (a Adapter) ownBytes() int64 {
	if a.Kind != Discrete {
		return 0
	}
	return a.bytes
}

// primeChoice returns the label of the device that a value of DRI_PRIME names, or "". Mesa takes "pci-0000_01_00_0",
// "VENDOR:DEVICE", or N for the Nth GPU besides the default one, but ignores the variable for EGL's devices.
func primeChoice(all []Adapter, prime string) string {
	prime = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(prime), "!"))
	hardware := slices.DeleteFunc(slices.Clone(all), func(a Adapter) bool { return a.Kind == Software })
	if prime == "" || len(hardware) == 0 {
		return ""
	}
	if n, err := strconv.Atoi(prime); err == nil && n >= 0 {
		usual := max(slices.IndexFunc(hardware, func(a Adapter) bool { return a.bus.boot }), 0)
		order := slices.Concat(hardware[usual:usual+1], hardware[:usual], hardware[usual+1:])
		return order[min(n, len(order)-1)].Label
	}
	for _, a := range hardware {
		if prime == a.bus.id || prime == "pci-"+strings.NewReplacer(":", "_", ".", "_").Replace(a.bus.address) {
			return a.Label
		}
	}
	return ""
}

// Choose returns the device that a user means, by its number from 1 or by a part of its name. "" is the first.
func Choose(all []Adapter, choice string) (Adapter, error) {
	word := strings.ToLower(strings.TrimSpace(choice))
	number, err := strconv.Atoi(word)
	isNumber := err == nil && number < 100 // a larger one is a model's, as in "3060"
	if isNumber && number >= 1 && number <= len(all) {
		return all[number-1], nil
	}
	at := slices.IndexFunc(all, func(a Adapter) bool { return strings.ToLower(a.Label) == word })
	if at < 0 && !isNumber {
		at = slices.IndexFunc(all, func(a Adapter) bool { return strings.Contains(strings.ToLower(a.Name), word) })
	}
	if at >= 0 {
		return all[at], nil
	}
	var offers []string
	for i, a := range all {
		offers = append(offers, fmt.Sprintf("%d for %s", i+1, a.Label))
	}
	return Adapter{}, fmt.Errorf("%w %q; use %s", ErrNoSuchDevice, choice, strings.Join(offers, ", or "))
}

func findAdapter(choice string) (Adapter, error) {
	all, err := Adapters()
	if err != nil {
		return Adapter{}, err
	}
	return Choose(all, choice)
}
