//go:build !linux

package kubetest

import "syscall"

// dieWithParent has no means here: the children outlive a parent that is killed before Stop.
func dieWithParent() *syscall.SysProcAttr { return nil }
