// Package egl makes OpenGL contexts that need no window system.
package egl

/*
#cgo CFLAGS: -DEGL_NO_X11
#cgo LDFLAGS: -lEGL
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

enum { maxDevices = 64 };

static int listDisplays(EGLDisplay *displays, int *software) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	PFNEGLGETPLATFORMDISPLAYEXTPROC open = (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
	PFNEGLQUERYDEVICESTRINGEXTPROC describe = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	EGLDeviceEXT devices[maxDevices];
	EGLint count = 0;
	if (!query || !open || !describe || !query(maxDevices, devices, &count)) return 0;
	for (int i = 0; i < count; i++) {
		const char *extensions = describe(devices[i], EGL_EXTENSIONS);
		software[i] = extensions && strstr(extensions, "EGL_MESA_device_software");
		displays[i] = open(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
	}
	return count;
}

static EGLContext createContext(EGLDisplay display, EGLContext share, int major, int minor) {
	EGLint attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
	};
	eglBindAPI(EGL_OPENGL_API);
	return eglCreateContext(display, EGL_NO_CONFIG_KHR, share, attributes);
}

static EGLint makeCurrent(EGLDisplay display, EGLContext context) {
	eglBindAPI(EGL_OPENGL_API);
	if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return EGL_SUCCESS;
	EGLint code = eglGetError();
	return code == EGL_SUCCESS ? EGL_BAD_ACCESS : code; // libglvnd's own refusals set none
}
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// Context is an OpenGL context with no surface.
type Context struct {
	display C.EGLDisplay
	handle  C.EGLContext
	version version
}

type version struct{ major, minor C.int }

// versions ends with any at all, so that the caller can tell the user what the driver offers.
var versions = []version{{4, 3}, {1, 0}}

// devices stay initialised for good: EGL does not count the users of a display.
var devices = sync.OnceValue(func() (usable []device[C.EGLDisplay]) {
	found, software := make([]C.EGLDisplay, C.maxDevices), make([]C.int, C.maxDevices)
	for i, display := range found[:C.listDisplays(unsafe.SliceData(found), unsafe.SliceData(software))] {
		if C.eglInitialize(display, nil, nil) == C.EGL_TRUE {
			usable = append(usable, device[C.EGLDisplay]{display, C.GoString(C.eglQueryString(display, C.EGL_VENDOR)), software[i] != 0})
		}
	}
	return usable
})

// New makes a context on the first device that offers OpenGL 4.3 core, or failing that an older one.
// It starts at the GPU that TakeSeat has chosen.
func New() (*Context, error) {
	for _, v := range versions {
		for _, d := range inTurn(devices(), int(seat.Load()), int(seats.Load())) {
			if handle := C.createContext(d.display, nil, v.major, v.minor); handle != nil {
				return &Context{d.display, handle, v}, nil
			}
		}
	}
	return nil, errors.New("no OpenGL driver")
}

// Share makes a second context that sees the textures and buffers of c.
func (c *Context) Share() (*Context, error) {
	handle := C.createContext(c.display, c.handle, c.version.major, c.version.minor)
	if handle == nil {
		return nil, errors.New("the OpenGL driver gives no second, shared context")
	}
	return &Context{c.display, handle, c.version}, nil
}

// MakeCurrent binds the context to the calling thread, which must be locked.
func (c *Context) MakeCurrent() error {
	if code := C.makeCurrent(c.display, c.handle); code != C.EGL_SUCCESS {
		return fmt.Errorf("an OpenGL context that cannot be used (EGL error %#x)", int(code))
	}
	return nil
}

// Release unbinds the context from the calling thread and destroys it.
func (c *Context) Release() {
	C.makeCurrent(c.display, nil)
	C.eglDestroyContext(c.display, c.handle)
}
