package parity

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/testbed"
)

func runTool(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if said, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command.Args[0], err, said)
	}
}

// layouts have a shader's arrays in one buffer, in several, in buffers that are split over blocks, and absent.
func layouts(d *kernel.Description) map[string]*gpu.Layout {
	const areaWords = 3
	layout := func(buffers, pieces int) *gpu.Layout {
		l := &gpu.Layout{Uniforms: areaWords + len(d.Uniforms), PieceWords: 1 << 25}
		for array := range d.Shader().Writes {
			if buffers == 0 {
				l.Buffers = append(l.Buffers, -1)
				continue
			}
			l.Buffers = append(l.Buffers, array%buffers)
			if array < buffers {
				l.Pieces = append(l.Pieces, pieces)
			}
		}
		return l
	}
	return map[string]*gpu.Layout{"one": layout(1, 1), "apart": layout(8, 1), "split": layout(2, 3), "absent": layout(0, 0)}
}

func TestEveryShaderPassesGlslang(t *testing.T) {
	testbed.NeedTool(t, "glslangValidator")
	command := exec.Command("glslangValidator", "--quiet")
	command.Dir = t.TempDir()
	for _, k := range kernel.All() {
		d := k.Describe()
		for name, layout := range layouts(d) {
			file := d.Name + "." + name + ".comp"
			source := "#version 430 core\n" + layout.Source(d.Shader())
			testbed.Must(0, os.WriteFile(filepath.Join(command.Dir, file), []byte(source), 0o600))
			command.Args = append(command.Args, file)
		}
	}
	runTool(t, command)
}

// neonWords returns each word in the module's assembly for arm64, by the mnemonic that stands beside it.
func neonWords(t *testing.T) map[string]uint32 {
	words := map[string]uint32{}
	pattern := regexp.MustCompile(`^\s*WORD +\$(0x[0-9a-f]+) +// (.+)\n`)
	module := os.DirFS("../..")
	testbed.Must(0, fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, "_arm64.s") {
			return err
		}
		for line := range strings.Lines(string(testbed.Must(fs.ReadFile(module, path)))) {
			parts := pattern.FindStringSubmatch(line)
			if parts == nil {
				if strings.Contains(line, "WORD ") && !strings.HasPrefix(line, "#define") { // which is no one word
					t.Errorf("%s has a word without its mnemonic: %s", path, line)
				}
				continue
			}
			word := uint32(testbed.Must(strconv.ParseUint(parts[1], 0, 32)))
			if other, known := words[parts[2]]; known && other != word {
				t.Errorf("%s is both %#08x and %#08x", parts[2], word, other)
			}
			words[parts[2]] = word
		}
		return nil
	}))
	return words
}

func TestEachNEONWordIsWhatItsMnemonicAssemblesTo(t *testing.T) {
	const tools = "aarch64-linux-gnu-"
	testbed.NeedTool(t, tools+"as")
	words := neonWords(t)
	mnemonics := slices.Sorted(maps.Keys(words))
	object := filepath.Join(t.TempDir(), "words.o")
	assemble := exec.Command(tools+"as", "-march=armv8-a", "-o", object) // the least that any arm64 has
	assemble.Stdin = strings.NewReader(fmt.Sprintln(strings.Join(mnemonics, "\n")))
	runTool(t, assemble)
	runTool(t, exec.Command(tools+"objcopy", "-O", "binary", "-j", ".text", object))
	code := testbed.Must(os.ReadFile(object))
	if len(code) != 4*len(words) || len(words) == 0 {
		t.Fatalf("%d mnemonics give %d bytes", len(words), len(code))
	}
	for i, mnemonic := range mnemonics {
		if want := binary.LittleEndian.Uint32(code[4*i:]); words[mnemonic] != want {
			t.Errorf("%s is %#08x, not %#08x", mnemonic, want, words[mnemonic])
		}
	}
	t.Log(len(words), "different words")
}
