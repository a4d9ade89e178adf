# Finds or fetches the model behind mask=person. It sets `person_model` to its path, or to nothing.
set(GOBO_PERSON_MODEL "" CACHE FILEPATH "selfie_segmentation_landscape.tflite; by default, npm fetches it")
option(GOBO_NEEDS_PERSON_MODEL "Fail, rather than build without the person mask" OFF)

# Debian's python3-flatbuffers belongs to the system's Python, which need not be the first on the PATH.
function(gobo_has_flatbuffers result python)
    execute_process(COMMAND ${python} -c "import flatbuffers" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(GOBO_FLATBUFFERS_PYTHON python3 VALIDATOR gobo_has_flatbuffers NO_CMAKE_FIND_ROOT_PATH)
find_program(GOBO_NPM npm NO_CMAKE_FIND_ROOT_PATH)

set(person_model ${GOBO_PERSON_MODEL})
if(NOT person_model)
    set(folder ${PROJECT_BINARY_DIR}/person-model)
    set(person_model ${folder}/package/selfie_segmentation_landscape.tflite)
    if(NOT EXISTS ${person_model} AND GOBO_NPM)
        file(MAKE_DIRECTORY ${folder})
        execute_process(
            COMMAND ${GOBO_NPM} pack --silent --prefer-offline --fetch-retries=1 @mediapipe/selfie_segmentation@0.1.1675465747
            WORKING_DIRECTORY ${folder} TIMEOUT 120 OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE
            RESULT_VARIABLE failed)
        if(NOT failed)
            file(ARCHIVE_EXTRACT INPUT ${folder}/${archive} DESTINATION ${folder} PATTERNS *landscape.tflite)
        endif()
    endif()
endif()

if(EXISTS ${person_model} AND GOBO_FLATBUFFERS_PYTHON)
    file(SHA256 ${person_model} hash)
    if(NOT hash STREQUAL "4aafe6223bb8dac6fac8ca8ed56852870a33051ef3f6238822d282a109962894")
        message(FATAL_ERROR "${person_model} is not the model that Gobo was made for. See docs/install.md.")
    endif()
else()
    set(level WARNING)
    if(GOBO_NEEDS_PERSON_MODEL OR GOBO_PERSON_MODEL)
        set(level FATAL_ERROR)
    endif()
    message(${level} "The person mask needs Python's flatbuffers, and either npm with a network or the file in "
        "GOBO_PERSON_MODEL. See docs/install.md.")
    set(person_model "")
endif()
