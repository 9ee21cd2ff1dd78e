# A GitHub Actions workflow for a repository of kernels: .github/workflows/gate.yml.
# It fails a pull request that makes the kernels of kernels.yaml wrong, or surely 3% slower.
# Assay's source is taken to be a submodule named assay.
name: Kernel gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
          submodules: true
      - uses: actions/checkout@v4
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Time both versions in alternation
        run: >
          new/assay/tools/bench --kernel=new/kernels.yaml --baseline-kernel=old/kernels.yaml
          --filter=/Headline@ --fail-slower=3 --html-file=report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: assay-report
          path: report.html
