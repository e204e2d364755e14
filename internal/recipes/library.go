package recipes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/sim"
)

// Preset is a recipe to start from: built in, or a file of the user's with a thumbnail beside it.
type Preset struct {
	Name      string
	File      string      // "" if it is built in
	Recipe    *sim.Recipe // nil if the file is damaged
	Err       error       // and then the damage
	Thumbnail []byte      // a JPEG, or nil
}

func BuiltInPresets() (presets []Preset) {
	for _, name := range sim.Presets() {
		recipe, err := sim.Preset(name)
		presets = append(presets, Preset{Name: name, Recipe: recipe, Err: err, Thumbnail: assets.Thumbnail(name)})
	}
	return presets
}

// OwnPresets lists the recipes in a folder by name, damaged ones included.
func OwnPresets(folder string) (presets []Preset, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("your presets cannot be listed (%w)", err)
	}
	for _, entry := range entries {
		if Is(entry.Name()) && !entry.IsDir() {
			presets = append(presets, readPreset(filepath.Join(folder, entry.Name())))
		}
	}
	slices.SortStableFunc(presets, func(a, b Preset) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return presets, nil
}

func readPreset(file string) Preset {
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	p := Preset{Name: strings.ToValidUTF8(stem, "?"), File: file}
	p.Thumbnail, _ = os.ReadFile(thumbnailOf(file)) // a thumbnail is optional
	recipe, err := Read(file)
	if err == nil {
		p.Name = cmp.Or(recipe.Get("preset.name"), p.Name)
		p.Recipe, err = asPreset(recipe, p.Name, recipe.Get("preset.help")) // any recipe may have been copied here
	}
	p.Err = err
	return p
}

func thumbnailOf(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) + ".jpg" }

// FindPreset finds one by its name, unless it is damaged.
func FindPreset(presets []Preset, name string) (_ Preset, found bool) {
	for _, p := range presets {
		if p.Name == name && p.Recipe != nil {
			return p, true
		}
	}
	return Preset{}, false
}

// asPreset takes a recipe's files and objects away, with the values that suit only them.
func asPreset(recipe *sim.Recipe, name, help string) (*sim.Recipe, error) {
	recipe, err := withoutPlaces(recipe)
	if err != nil {
		return nil, err
	}
	var dropped []string
	if recipe.Get(SourceKey) != "" {
		dropped = slices.Concat(sourceKeys, importKeys(), []string{SourceKey, "terrain.fit"})
		if recipe.Get(SeaKey) != "none" {
			dropped = append(dropped, SeaKey)
		}
	}
	for _, mask := range sim.MaskNames() {
		if recipe.Get(MaskKey(mask)) != "" { // its rules alone would cover other ground
			dropped = append(dropped, maskKeys(recipe, mask)...)
		}
	}
	pairs := []string{"preset.name", name, "preset.help", help}
	for _, key := range dropped {
		pairs = append(pairs, key, declaredValue(recipe, key))
	}
	return With(recipe, pairs...)
}

// SavePreset keeps a recipe's settings under a name, in place of any preset that has it. thumbnail may be nil.
func SavePreset(folder, name, help string, recipe *sim.Recipe, thumbnail []byte) error {
	if folder == "" {
		return errors.New("there is no home folder to keep presets in; save a recipe instead")
	}
	recipe, err := asPreset(recipe, name, help)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return atomicfile.Explain(folder, err)
	}
	presets, err := OwnPresets(folder)
	if err != nil {
		return err
	}
	old, _ := FindPreset(presets, name)
	file := cmp.Or(old.File, freePresetFile(folder, name))
	if err := atomicfile.WriteBytes(file, recipe.TOML()); err != nil || thumbnail == nil {
		return err
	}
	return atomicfile.WriteBytes(thumbnailOf(file), thumbnail)
}

// freePresetFile makes a file's name of any text.
func freePresetFile(folder, name string) string {
	const maxLetters = 48 // of up to four bytes each
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(name), isGap)
	letters := []rune(strings.Join(words, "-"))
	stem := string(letters[:min(len(letters), maxLetters)])
	if !filepath.IsLocal(stem) { // empty, or one of Windows's devices
		stem = "preset"
	}
	file := filepath.Join(folder, stem+".toml")
	for n := 2; atomicfile.Exists(file) || atomicfile.Exists(thumbnailOf(file)); n++ {
		file = filepath.Join(folder, fmt.Sprint(stem, "-", n, ".toml"))
	}
	return file
}

func (p Preset) Delete() error {
	if err := os.Remove(p.File); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the preset cannot be deleted (%w)", err)
	}
	_ = os.Remove(thumbnailOf(p.File)) // there may be none
	return nil
}
