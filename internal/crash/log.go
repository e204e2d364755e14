package crash

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gully/gully/internal/assets"
)

const (
	editorPrefix, commandPrefix, extension = "editor-", "command-", ".log"
	// toldName is a file whose time is that of the latest log that the user has heard of.
	toldName = "told"
	keptLogs = 20
	// unusedAge is the age at which an empty log is taken to be left by a killed editor, and not to belong to a running
	// one.
	unusedAge = 30 * 24 * time.Hour
)

var watched atomic.Pointer[os.File]

func heading() string {
	return fmt.Sprintf("gully %s, %s, %s/%s\n%q\n\n",
		assets.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH, os.Args)
}

func createLog(folder, prefix string) (*os.File, error) {
	if folder == "" {
		return nil, errors.New("there is no home folder")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(folder, prefix+time.Now().Format("2006-01-02-150405")+"-*"+extension)
	if err == nil {
		_, _ = file.WriteString(heading()) // the trace will meet the same error
	}
	return file, err
}

// isUsed reports whether a log has more than its heading.
func isUsed(file string) bool {
	log, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = log.Close() }()
	for lines := bufio.NewReader(log); ; {
		if line, err := lines.ReadString('\n'); err != nil || line == "\n" {
			_, err = lines.ReadByte()
			return err == nil
		}
	}
}

func writeLog(folder, trace string) (name string, err error) {
	file := watched.Load()
	if file == nil {
		if file, err = createLog(folder, commandPrefix); err != nil {
			return "", err
		}
	}
	_, err = file.WriteString(trace)
	return file.Name(), errors.Join(err, file.Close())
}

// Watch is [Arm] for the editor, whose standard error nobody may see. It also logs what no Guard can catch:
// a fault in a driver, a lack of memory, or a panic on a library's goroutine. That needs a file to be open beforehand,
// which stop removes.
func Watch(logs string) (stop func()) {
	Arm(logs)
	file, err := createLog(logs, editorPrefix)
	if err != nil {
		return func() {} // Guard tries again, and says why it fails
	}
	watched.Store(file)
	_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // without it, panics are still logged
	return func() {
		watched.Store(nil)
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		_ = file.Close()
		_ = os.Remove(file.Name()) // or else Unreported will
	}
}

// Unreported returns the log of the editor's latest crash if the user has not been told of it, or else "".
// It clears old logs away.
func Unreported(folder string) (file string) {
	entries, _ := os.ReadDir(folder) // there may never have been a start
	var logs []os.FileInfo
	var told time.Time
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case info.Name() == toldName:
			told = info.ModTime()
		case filepath.Ext(info.Name()) != extension:
		case isUsed(filepath.Join(folder, info.Name())):
			logs = append(logs, info)
		case time.Since(info.ModTime()) > unusedAge:
			_ = os.Remove(filepath.Join(folder, info.Name()))
		}
	}
	slices.SortFunc(logs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, log := range logs {
		path := filepath.Join(folder, log.Name())
		if i >= keptLogs {
			_ = os.Remove(path)
		} else if file == "" && strings.HasPrefix(log.Name(), editorPrefix) && log.ModTime().After(told) {
			file = path
			mark := filepath.Join(folder, toldName)
			_ = os.WriteFile(mark, nil, 0o600) // at worst the user is told again
			_ = os.Chtimes(mark, time.Time{}, log.ModTime())
		}
	}
	return file
}
