package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// ExpandOutputPath is ExpandPath for a file that is to be written, where a variable or a ~ left as text would make
// a folder of that name. It expands each entry of a list such as KUBECONFIG.
func ExpandOutputPath(path string, getenv func(string) string) (string, error) {
	var errs []error
	os.Expand(path, func(name string) string {
		if first := rune(name[0]); getenv(name) == "" && (unicode.IsLetter(first) || first == '_') {
			errs = append(errs, fmt.Errorf("holds the variable %s, which is not set", name))
		}
		return ""
	})
	entries := strings.Split(path, ":")
	for i, entry := range entries {
		entries[i] = ExpandPath(entry, getenv)
		if user, _, inFolder := strings.Cut(entries[i], "/"); inFolder && strings.HasPrefix(user, "~") {
			errs = append(errs, fmt.Errorf("starts at %s, which is no user's home folder", user))
		}
	}
	if len(errs) > 0 {
		return "", errs[0]
	}
	return strings.Join(entries, ":"), nil
}

// Same tells whether two paths lead to one file, which need not exist.
func Same(a, b string) bool {
	resolve := func(path string) string {
		absolute, _ := filepath.Abs(path)
		return followLinks(absolute)
	}
	return resolve(a) == resolve(b)
}

// CheckReplaceable refuses a path that is not a regular file, which Replace would put a file in the place of.
func CheckReplaceable(path string) error {
	switch info, err := os.Stat(path); {
	case strings.HasSuffix(path, "/"), err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; give the path of a file", path)
	case err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("%s is a device, a pipe or a socket; give the path of a regular file", path)
	}
	return nil
}
