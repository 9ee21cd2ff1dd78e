#include "benchmark/peers/onednn/onednn.h"

#include <omp.h>

namespace peer {

Dnnl::Dnnl(AssayCall *call) : Job(call) {
    omp_set_num_threads(call->threads);
}

void Dnnl::use(const dnnl::primitive_desc &chosen) {
    plan = chosen;
    // The variable ONEDNN_MAX_CPU_ISA holds it to an instruction set, such as AVX2.
    const dnnl::version_t *version = dnnl::version();
    assay_note(call, "%s, of oneDNN %d.%d.%d", plan.impl_info_str(), version->major, version->minor,
               version->patch);
    run = [this, primitive = dnnl::primitive(plan)] {
        primitive.execute(stream, arguments);
        stream.wait();
    };
}

void Dnnl::reorder(dnnl::memory from, dnnl::memory to) {
    dnnl::reorder(from, to).execute(stream, from, to);
    stream.wait();
}

void Dnnl::bind(int argument, const AssayTensor &tensor, const Desc &own) {
    const Desc wanted = plan.query_md(dnnl::query::exec_arg_md, argument);
    const dnnl::memory original(own, engine, tensor.data);
    if (wanted == own && !tensor.constant) {
        arguments[argument] = original;
        return;
    }
    const dnnl::memory copy(wanted, engine);
    arguments[argument] = copy;
    if (tensor.constant)
        reorder(original, copy);
    else if (argument == DNNL_ARG_DST)
        copy_out.emplace_back([=] { reorder(copy, original); });
    else
        copy_in.emplace_back([=] { reorder(original, copy); });
}

} // namespace peer
