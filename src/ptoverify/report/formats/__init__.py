"""The report files. Each format's module has `render(report, material, replay)`."""
