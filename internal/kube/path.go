package kube

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/files"
)

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// paths returns the files that Path names. It can be a list, as KUBECONFIG is.
func (k *KubeconfigEntry) paths() ([]string, error) {
	entries := lo.Compact(filepath.SplitList(k.Path))
	switch {
	case !strings.Contains(k.Path, ":"):
	case len(entries) > 0 && lo.EveryBy(entries, filepath.IsAbs), slices.ContainsFunc(entries, isFile) && !isFile(k.Path):
		return entries, nil
	case isFile(k.Path):
	case filepath.IsAbs(k.Path):
		k.Warn(fmt.Sprintf("%s: %s is read as one file, which KUBECONFIG cannot name because of its colon", k.Option, k.Path))
	default:
		return nil, fmt.Errorf("%s could be one file or a list of files, and none exists; give absolute paths", k.Path)
	}
	return []string{k.Path}, nil
}

// chooseFile picks as kubectl does: the first file that has the context, or else the first that exists, or else the last.
// It also tells whether any of the files has a current context.
func (k *KubeconfigEntry) chooseFile() (path string, hasCurrent bool, err error) {
	paths, err := k.paths()
	if err != nil {
		return "", false, err
	}
	existing := lo.Filter(paths, func(path string, _ int) bool { return isFile(path) })
	path = lo.FirstOr(existing, paths[len(paths)-1])
	for _, candidate := range slices.Backward(existing) {
		doc, err := readDocument(candidate)
		if err != nil {
			return "", false, err
		}
		if hasCurrent = hasCurrent || doc.CurrentContext != ""; doc.Contexts[k.Context] != nil {
			path = candidate
		}
	}
	return path, hasCurrent, files.CheckReplaceable(path)
}
