// Package video writes frames as MP4, through ffmpeg, or as GIF.
package video

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"vitrine/internal/output"
)

// Frames hands each frame to emit, all of one size. Emit keeps none, so one picture may serve for all.
type Frames func(emit func(*image.RGBA) error) error

// Extensions lists the formats that can be written here, the best first.
func Extensions() []string {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return []string{".gif"}
	}
	return []string{".mp4", ".gif"}
}

// Write stores a video, whole or not at all, in the format of the path's extension.
func Write(ctx context.Context, path string, framesPerSecond int, frames Frames) error {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".gif":
		return output.Replace(path, func(file *os.File) error { return writeGIF(file, framesPerSecond, frames) })
	case extension != ".mp4":
		return fmt.Errorf("%s: a video's name must end in .mp4 or .gif", path)
	case Extensions()[0] != extension:
		return fmt.Errorf("%s: MP4 needs ffmpeg, which is not installed; install it, or write a .gif", path)
	}
	return output.Replace(path, func(file *os.File) error { return writeMP4(ctx, file.Name(), framesPerSecond, frames) })
}

var errNoFrames = errors.New("the video has no frames")
