# For ops/run: builds only llama.cpp's library, and optimises only what a model spends its time in.
set(LLAMA_BUILD_COMMON OFF)

function(graphmem_shorten_build)
    target_compile_options(llama PRIVATE -O0)
    set(source "${PROJECT_SOURCE_DIR}/src")
    set_source_files_properties(
        "${source}/llama-kv-cache.cpp" "${source}/unicode.cpp"
        TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O1
    )
    target_compile_options(ggml PRIVATE -O0)
    target_compile_options(ggml-base PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
    # The compiler's own folder is deleted, so its runtime libraries are taken from the environment.
    if(LINUX)
        foreach(library llama ggml ggml-base ggml-cpu ggml-cuda)
            if(TARGET ${library})
                target_link_options(${library} PRIVATE "LINKER:-rpath,$ORIGIN/../../../..")
            endif()
        endforeach()
    endif()
endfunction()
cmake_language(DEFER CALL graphmem_shorten_build)
