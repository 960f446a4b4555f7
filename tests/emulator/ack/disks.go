package ack

import (
	"cmp"
	"regexp"
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	autoDisk = "cloud_auto"
	// defaultDiskSize is in GiB.
	defaultDiskSize = 120
)

var (
	systemDiskCategories = []string{"cloud_efficiency", "cloud_ssd", "cloud_essd", autoDisk, "cloud_essd_entry"}
	dataDiskCategories   = append([]string{"cloud", "elastic_ephemeral_disk_premium", "elastic_ephemeral_disk_standard"}, systemDiskCategories...)
	performanceLevels    = []string{"PL0", "PL1", "PL2", "PL3"}
	diskDevice           = regexp.MustCompile(`^/dev/xvd[b-z]$`)
	diskName             = regexp.MustCompile(`^\pL[\pL\d:_-]{1,127}$`)
)

// systemDiskMayBe reports whether a scaling group's system disks can be of a category.
func systemDiskMayBe(group object, category string) bool {
	return group["system_disk_category"] == category || slices.Contains(doc.List[string](group, "system_disk_categories"), category)
}

func checkDisks(group, given object) error {
	errs := []error{
		between(given, "system_disk_size", 20, 2048),
		oneOf(given, "system_disk_category", systemDiskCategories...),
		oneOf(given, "system_disk_categories", systemDiskCategories...),
		oneOf(given, "system_disk_performance_level", performanceLevels...),
		oneOf(given, "system_disk_encrypt_algorithm", "aes-256"),
		checkProvisioning(given, "system_disk_", systemDiskMayBe(group, autoDisk), doc.Int(group, "system_disk_size")),
	}
	for _, disk := range doc.List[object](given, "data_disks") {
		errs = append(errs,
			oneOf(disk, "category", dataDiskCategories...), oneOf(disk, "performance_level", performanceLevels...),
			oneOf(disk, "encrypted", "true", "false"), between(disk, "size", 40, 32768),
			matches(disk, "device", diskDevice), matches(disk, "disk_name", diskName),
			checkProvisioning(disk, "", disk["category"] == autoDisk, cmp.Or(doc.Int(disk, "size"), defaultDiskSize)),
		)
	}
	for _, setup := range doc.List[object](given, "disk_init") {
		errs = append(errs, required(setup, "disk_name"))
	}
	return firstError(errs...)
}

// checkProvisioning checks the settings that only an AutoPL disk has. Their names begin with the prefix.
func checkProvisioning(disk object, prefix string, auto bool, size int) error {
	iops, bursting := prefix+"provisioned_iops", prefix+"bursting_enabled"
	if !auto && (doc.Int(disk, iops) != 0 || doc.Bool(disk, bursting)) {
		return aliapi.Invalid("%s and %s need the category %s.", iops, bursting, autoDisk)
	}
	baseline := min(1800+50*size, 50000)
	return between(disk, iops, 0, min(50000, 1000*size-baseline))
}
