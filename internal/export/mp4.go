package export

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// mp4Comment marks a movie as one that Gully may replace.
const mp4Comment = "A timelapse from Gully"

// FindFFmpeg returns the path of the program that encodes MP4.
func FindFFmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", errors.New("an MP4 needs ffmpeg, which is not on the PATH; install it, or make a GIF")
	}
	return path, nil
}

// encodeMP4 falls back on the codec that every ffmpeg has, as some are built without H.264.
func (r *reel) encodeMP4(name string) error {
	err := r.runFFmpeg(name, "-c:v", "libx264", "-crf", "18")
	if err != nil && !errors.Is(err, syscall.ENOSPC) && r.runFFmpeg(name, "-c:v", "mpeg4", "-q:v", "2") == nil {
		return nil
	}
	return err
}

// runFFmpeg pipes the pictures in, and has it write within the spool. So it never sees a name
// of the user's, which it might take for an option, a pattern or a protocol.
func (r *reel) runFFmpeg(name string, codec ...string) error {
	program, err := FindFFmpeg()
	if err != nil {
		return err
	}
	// Players want colour at half the resolution, and so even sides. An odd one repeats its last pixels.
	even := image.Pt(r.size.X+r.size.X%2, r.size.Y+r.size.Y%2)
	input := fmt.Sprintf("-v error -y -f rawvideo -pixel_format rgba -video_size %dx%d -framerate %d -i pipe:0", even.X, even.Y, r.film.Rate)
	const output = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart"
	command := exec.CommandContext(r.ctx, program, slices.Concat(strings.Fields(input), codec, strings.Fields(output), []string{"-metadata", "comment=" + mp4Comment, name})...)
	var complaints strings.Builder
	command.Dir, command.Stderr, command.WaitDelay = r.Folder, &complaints, time.Second
	withoutConsole(command)
	pipe, err := command.StdinPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return ffmpegError(err.Error())
	}
	padded := make([]byte, 4*even.X*even.Y)
	err = r.play("making the MP4", func(_ int, picture *image.RGBA) error {
		for y := range even.Y {
			row, out := picture.Pix[min(y, r.size.Y-1)*picture.Stride:][:4*r.size.X], padded[4*y*even.X:][:4*even.X]
			copy(out[copy(out, row):], row[len(row)-4:])
		}
		_, err := pipe.Write(padded)
		return err
	})
	_ = pipe.Close() // Wait tells how it ended
	// Some builds complain of a full disk, and still exit with 0.
	err = cmp.Or(command.Wait(), err)
	if strings.Contains(complaints.String(), "No space left on device") {
		return syscall.ENOSPC
	} else if err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
		return ffmpegError(cmp.Or(strings.TrimSpace(first), err.Error()))
	}
	return nil
}

func ffmpegError(cause string) error {
	return fmt.Errorf("ffmpeg failed (%s); try another build of it, or make a GIF", cause)
}
