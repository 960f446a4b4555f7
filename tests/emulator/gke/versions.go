package gke

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// maxNodeSkew is how many minor versions nodes may trail the control plane.
const maxNodeSkew = 2

// channel offers two made-up patches of each minor version from oldest to newest.
type channel struct {
	name                     string
	oldest, standard, newest int
}

// channels are in the order in which a version is looked up when none is named.
var channels = []channel{
	{"STABLE", 30, 32, 34},
	{"REGULAR", 30, 33, 35},
	{"RAPID", 30, 34, 36},
	{"EXTENDED", 29, 33, 35},
}

var (
	noChannel  = channel{"", 30, 33, 35}
	imageTypes = []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"}
	digits     = regexp.MustCompile(`\d+`)
)

func channelNamed(name string) channel {
	if i := slices.IndexFunc(channels, func(ch channel) bool { return ch.name == name }); i >= 0 {
		return channels[i]
	}
	return noChannel
}

func (c *cluster) channel() channel { return channelNamed(doc.String(c.doc, "releaseChannel.channel")) }

func (c *cluster) masterVersion() string { return doc.String(c.doc, "currentMasterVersion") }

// The patches are 5 and 10 so that comparing versions as text goes wrong.
func olderPatch(minor int) string { return fmt.Sprintf("1.%d.5-gke.1100000", minor) }
func newerPatch(minor int) string { return fmt.Sprintf("1.%d.10-gke.1200000", minor) }

// rapidPatch is listed by RAPID alone. It lies between the others, so no default or alias names it.
func rapidPatch(minor int) string { return fmt.Sprintf("1.%d.7-gke.1150000", minor) }

// versions lists the newest first.
func (ch channel) versions() []string {
	var versions []string
	for minor := ch.newest; minor >= ch.oldest; minor-- {
		versions = append(versions, newerPatch(minor))
		if ch.name == "RAPID" {
			versions = append(versions, rapidPatch(minor))
		}
		versions = append(versions, olderPatch(minor))
	}
	return versions
}

// resolve turns a version or an alias into a version of the channel, or "".
func (ch channel) resolve(alias string) string {
	if alias == "" || alias == "-" {
		return olderPatch(ch.standard)
	}
	return newestMatch(ch.versions(), alias)
}

// borrow finds a newer channel's patch of a minor version that this channel has, or returns "".
func (ch channel) borrow(alias string) string {
	version := newestMatch(channelNamed("RAPID").versions(), alias)
	if minor := minorOf(version); ch == noChannel || minor < ch.oldest || minor > ch.newest {
		return ""
	}
	return version
}

func newestMatch(versions []string, alias string) string {
	for _, version := range versions {
		partial := strings.HasPrefix(version, alias+".") || strings.HasPrefix(version, alias+"-gke.")
		if alias == "latest" || alias == version || partial && strings.Contains(alias, ".") {
			return version
		}
	}
	return ""
}

func versionNumbers(version string) []int {
	var numbers []int
	for _, text := range digits.FindAllString(version, -1) {
		n, _ := strconv.Atoi(text)
		numbers = append(numbers, n)
	}
	return numbers
}

func compareVersions(a, b string) int { return slices.Compare(versionNumbers(a), versionNumbers(b)) }

func minorOf(version string) int {
	if numbers := versionNumbers(version); len(numbers) > 1 {
		return numbers[1]
	}
	return 0
}

func serverConfig(*request) (any, error) {
	var configs []object
	for _, ch := range channels {
		configs = append(configs, object{
			"channel": ch.name, "defaultVersion": ch.resolve("-"),
			"upgradeTargetVersion": ch.resolve("-"), "validVersions": ch.versions(),
		})
	}
	return object{
		"channels": configs, "defaultClusterVersion": noChannel.resolve("-"),
		"validMasterVersions": noChannel.versions(), "validNodeVersions": noChannel.versions(),
		"defaultImageType": imageTypes[0], "validImageTypes": imageTypes,
	}, nil
}

// chooseVersion settles the channel and the version of a new cluster.
func (c *cluster) chooseVersion() error {
	alias := doc.String(c.doc, "initialClusterVersion")
	if !doc.Has(c.doc, "releaseChannel") {
		name := "REGULAR"
		i := slices.IndexFunc(channels[:3], func(ch channel) bool { return ch.resolve(alias) != "" })
		if i >= 0 && strings.Contains(alias, ".") {
			name = channels[i].name
		}
		doc.Set(c.doc, "releaseChannel.channel", name)
	}
	version := cmp.Or(c.channel().resolve(alias), c.channel().borrow(alias))
	if version == "" {
		return c.unsupportedMaster(alias)
	}
	c.doc["initialClusterVersion"], c.doc["currentMasterVersion"] = version, version
	return nil
}

func (c *cluster) unsupportedMaster(alias string) error {
	return gapi.Invalid("Master version must be one of %q channel supported versions %v, not %q.",
		cmp.Or(c.channel().name, "UNSPECIFIED"), c.channel().versions(), alias)
}

func upgradeMaster(c *cluster, value any) error {
	alias, _ := value.(string)
	if c.emulatedVersion() != "" && alias == c.soak.previous {
		c.doc["currentMasterVersion"] = alias
		return c.endSoak()
	}
	if err := c.moveMaster(alias); err != nil {
		return err
	}
	if c.emulatedVersion() == "" {
		c.upgradeAutopilotNodes()
	}
	return nil
}

func (c *cluster) moveMaster(alias string) error {
	current, target := c.masterVersion(), cmp.Or(c.channel().resolve(alias), c.channel().borrow(alias))
	if alias == current {
		target = current
	}
	switch step := minorOf(target) - minorOf(current); {
	case target == "":
		return c.unsupportedMaster(alias)
	case step > 1:
		return gapi.Invalid("Master cannot be upgraded to %q: cannot upgrade the master more than a minor version at a time.", target)
	case step < 0:
		return gapi.Invalid("Master cannot be downgraded to %q, an older minor version.", target)
	case step > 0 && c.emulatedVersion() != "":
		return gapi.Invalid("Master cannot be upgraded to %q while it emulates version %s.", target, c.emulatedVersion())
	}
	c.doc["currentMasterVersion"] = target
	for _, pool := range c.pools() {
		if err := checkSkew(doc.String(pool, "version"), target); err != nil && !c.autopilot() {
			return err
		}
	}
	return nil
}

func (c *cluster) upgradeAutopilotNodes() {
	if c.autopilot() {
		for _, pool := range c.pools() {
			setPoolVersion(pool, c.masterVersion())
		}
	}
}

func setReleaseChannel(c *cluster, value any) error {
	doc.Set(c.doc, "releaseChannel", value)
	ch, minor := c.channel(), minorOf(c.masterVersion())
	if ch != noChannel && (minor < ch.oldest || minor > ch.newest) {
		return c.unsupportedMaster(c.masterVersion())
	}
	return nil
}

// nodeVersion resolves a pool's version. An alias prefers what the control plane already runs.
func (c *cluster) nodeVersion(alias string) (string, error) {
	master, ceiling := c.masterVersion(), c.nodeCeiling()
	offered := c.channel().versions()
	reached := slices.DeleteFunc(slices.Clone(offered), func(v string) bool { return compareVersions(v, ceiling) > 0 })
	version := cmp.Or(newestMatch(slices.Insert(reached, 0, ceiling), alias), newestMatch(offered, alias), c.channel().borrow(alias))
	switch alias {
	case "":
		version = ceiling
	case "-", master:
		version = master
	}
	switch {
	case version == "" && alias != "":
		return "", gapi.Invalid("Node version %q is unsupported.", alias)
	case c.emulatedVersion() != "" && minorOf(version) > minorOf(ceiling):
		return "", gapi.Invalid("Node version %q must not be later than the control plane's emulated version %s.", version, c.emulatedVersion())
	}
	return version, checkSkew(version, master)
}

func checkSkew(node, master string) error {
	switch behind := minorOf(master) - minorOf(node); {
	case behind < 0:
		return gapi.Invalid("Node version %q must not have a greater minor version than master version %q.", node, master)
	case behind > maxNodeSkew:
		return gapi.Invalid("Node version %q must be within %d minor versions of master version %q.", node, maxNodeSkew, master)
	}
	return nil
}
